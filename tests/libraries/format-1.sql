-- A library as format 1 wrote it. Never edit this: add a file for each newer format.
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1113148494;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE authorships (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    item   TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    place  INTEGER,  -- on the byline, from 0; null for someone who was only credited with the item
    PRIMARY KEY (person, item)
) WITHOUT ROWID;
INSERT INTO "authorships" VALUES('added.7','intro',0);
INSERT INTO "authorships" VALUES('added.7','moss',0);
INSERT INTO "authorships" VALUES('added.ben-ash','moss',1);
INSERT INTO "authorships" VALUES('user-1','note',NULL);
CREATE TABLE derived (
    item  TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    kind  TEXT NOT NULL,
    value BLOB NOT NULL,
    PRIMARY KEY (item, kind)
);
INSERT INTO "derived" VALUES('note','note x',X'6B657074');
CREATE TABLE evidence (
    trait INTEGER NOT NULL REFERENCES traits ON DELETE CASCADE,
    item  TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    UNIQUE (trait, item)
);
INSERT INTO "evidence" VALUES(1,'moss');
INSERT INTO "evidence" VALUES(2,'intro');
CREATE TABLE items (
    id           TEXT PRIMARY KEY,
    fingerprint  TEXT NOT NULL,  -- shared by records that may be the same work
    kind         TEXT NOT NULL,
    title        TEXT NOT NULL,
    text         TEXT NOT NULL,
    label        TEXT,
    context      TEXT NOT NULL,
    date         TEXT,
    authors      TEXT NOT NULL,  -- JSON: [name, id] in byline order, as printed
    "references" TEXT NOT NULL,  -- JSON: titles
    keywords     TEXT NOT NULL   -- JSON
);
INSERT INTO "items" VALUES('moss','7ce018c951b75ef219e0cc90818d04da','paper','Moss on the north side','It grows.',NULL,'','2020-07','[["Ada Roe", "7"], ["Ben Ash", ""]]','["Peat"]','["moss"]');
INSERT INTO "items" VALUES('intro','af1856b6cdea6ce6a793f37a0ea7d677','paper','Introduction','',NULL,'','2021','[["Ada Roe", "7"]]','[]','[]');
INSERT INTO "items" VALUES('note','0aca5273eb3a94fe59cc89afaa0f95a3','text','','Too damp','2','How was it?',NULL,'[]','[]','[]');
CREATE TABLE people (
    id        TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    source_id TEXT,                       -- what their source calls them, if anything
    revision  INTEGER NOT NULL DEFAULT 0  -- rises whenever their history changes
);
INSERT INTO "people" VALUES('added.7','Ada Roe','7',1);
INSERT INTO "people" VALUES('added.ben-ash','Ben Ash',NULL,1);
INSERT INTO "people" VALUES('user-1','user-1',NULL,1);
CREATE TABLE profiles (
    id             INTEGER PRIMARY KEY,
    person         TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    history_digest TEXT NOT NULL,
    model          TEXT NOT NULL,
    created        TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
INSERT INTO "profiles" VALUES(1,'added.7','aa2715deb982f6cbd8aeb02b69581d9be1e6efe20a1878041d1aed86e2cc513c','scripted','2027-01-02T18:10:04Z');
CREATE TABLE spellings (
    family TEXT NOT NULL,
    given  TEXT NOT NULL,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    PRIMARY KEY (family, given, person)
) WITHOUT ROWID;
INSERT INTO "spellings" VALUES('roe','ada','added.7');
INSERT INTO "spellings" VALUES('ash','ben','added.ben-ash');
CREATE TABLE traits (
    id      INTEGER PRIMARY KEY,
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    facet   TEXT NOT NULL,
    text    TEXT NOT NULL
);
INSERT INTO "traits" VALUES(1,1,'interests','Moss on');
INSERT INTO "traits" VALUES(2,1,'style','plain and direct');
CREATE INDEX people_by_source_id ON people (source_id) WHERE source_id IS NOT NULL;
CREATE INDEX spellings_by_person ON spellings (person);
CREATE INDEX items_by_fingerprint ON items (fingerprint);
CREATE INDEX authorships_by_item ON authorships (item);
CREATE INDEX profiles_by_person ON profiles (person);
CREATE INDEX traits_by_profile ON traits (profile);
CREATE INDEX evidence_by_item ON evidence (item);
CREATE TRIGGER derived_from_old_text AFTER UPDATE OF title, text, label, context ON items BEGIN
    DELETE FROM derived WHERE item = old.id;
END;
COMMIT;
