-- A person now keeps every version of their profile. The newest has the highest id.
ALTER TABLE profiles ADD COLUMN seen BLOB NOT NULL DEFAULT x'';  -- a short hash of each item that it accounts for
ALTER TABLE traits ADD COLUMN former INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD COLUMN habits TEXT;  -- JSON, from a profile that came without its history

-- What a person said of their own profile, and the traits of an imported one. No rebuild touches these.
CREATE TABLE corrections (
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    action TEXT NOT NULL CHECK (action IN ('pin', 'ban', 'hide', 'import')),
    facet  TEXT NOT NULL,
    text   TEXT NOT NULL,
    UNIQUE (person, action, text)
);

CREATE TABLE drafts (
    id           TEXT PRIMARY KEY,
    created      TEXT NOT NULL,
    task         TEXT NOT NULL,
    inputs       TEXT NOT NULL,  -- JSON
    text         TEXT NOT NULL,
    alternatives TEXT NOT NULL,  -- JSON
    verdict      TEXT CHECK (verdict IN ('accepted', 'edited', 'rejected')),
    final        TEXT NOT NULL   -- what was accepted, or what the draft was edited into
);
CREATE TABLE draft_people (
    draft  TEXT NOT NULL REFERENCES drafts ON DELETE CASCADE,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    role   TEXT NOT NULL,
    UNIQUE (draft, person)
);
CREATE INDEX draft_people_by_person ON draft_people (person);
CREATE TABLE draft_items (
    draft TEXT NOT NULL REFERENCES drafts ON DELETE CASCADE,
    item  TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
    UNIQUE (draft, item)
);
CREATE INDEX draft_items_by_item ON draft_items (item);

CREATE TABLE tasks (name TEXT PRIMARY KEY, declaration TEXT NOT NULL);

-- Has a row from the moment that something is forgotten, until the file has been rewritten without it.
CREATE TABLE scrubs_owed (id INTEGER PRIMARY KEY AUTOINCREMENT);
