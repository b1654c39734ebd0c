CREATE TABLE people (
    id        TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    source_id TEXT,                       -- what their source calls them, if anything
    revision  INTEGER NOT NULL DEFAULT 0  -- rises whenever their history changes
);
CREATE INDEX people_by_source_id ON people (source_id) WHERE source_id IS NOT NULL;

-- Each way in which a person's name was written, without case or accents.
CREATE TABLE spellings (
    family TEXT NOT NULL,
    given  TEXT NOT NULL,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    PRIMARY KEY (family, given, person)
) WITHOUT ROWID;
CREATE INDEX spellings_by_person ON spellings (person);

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
CREATE INDEX items_by_fingerprint ON items (fingerprint);

CREATE TABLE authorships (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    item   TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    place  INTEGER,  -- on the byline, from 0; null for someone who was only credited with the item
    PRIMARY KEY (person, item)
) WITHOUT ROWID;
CREATE INDEX authorships_by_item ON authorships (item);

CREATE TABLE profiles (
    id             INTEGER PRIMARY KEY,
    person         TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    history_digest TEXT NOT NULL,
    model          TEXT NOT NULL,
    created        TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE INDEX profiles_by_person ON profiles (person);

CREATE TABLE traits (
    id      INTEGER PRIMARY KEY,
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    facet   TEXT NOT NULL,
    text    TEXT NOT NULL
);
CREATE INDEX traits_by_profile ON traits (profile);

CREATE TABLE evidence (
    trait INTEGER NOT NULL REFERENCES traits ON DELETE CASCADE,
    item  TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    UNIQUE (trait, item)
);
CREATE INDEX evidence_by_item ON evidence (item);

-- What a model made of one item: a note on it, or its embedding.
CREATE TABLE derived (
    item  TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    kind  TEXT NOT NULL,
    value BLOB NOT NULL,
    PRIMARY KEY (item, kind)
);
CREATE TRIGGER derived_from_old_text AFTER UPDATE OF title, text, label, context ON items BEGIN
    DELETE FROM derived WHERE item = old.id;
END;
