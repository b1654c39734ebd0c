-- A person may have an id from each of several sources, and an ORCID.
CREATE TABLE identifiers (
    identifier TEXT NOT NULL,
    person     TEXT NOT NULL REFERENCES people ON DELETE CASCADE ON UPDATE CASCADE,
    PRIMARY KEY (identifier, person)
) WITHOUT ROWID;
CREATE INDEX identifiers_by_person ON identifiers (person);
INSERT INTO identifiers SELECT source_id, id FROM people WHERE source_id IS NOT NULL;
DROP INDEX people_by_source_id;
ALTER TABLE people DROP COLUMN source_id;

ALTER TABLE people ADD COLUMN items INTEGER NOT NULL DEFAULT 0;
UPDATE people SET items = (SELECT count(*) FROM authorships WHERE person = id);
CREATE INDEX people_by_items ON people (items DESC, name, id);

ALTER TABLE items ADD COLUMN doi TEXT NOT NULL DEFAULT '';
ALTER TABLE items ADD COLUMN preprint INTEGER NOT NULL DEFAULT 0;
-- A key of a paper's first author, which narrows the search for its other versions. Empty if unknown.
ALTER TABLE items ADD COLUMN lead TEXT NOT NULL DEFAULT '';
DROP INDEX items_by_fingerprint;
CREATE INDEX items_by_fingerprint ON items (fingerprint, lead);
CREATE INDEX items_by_doi ON items (doi) WHERE doi != '';
CREATE INDEX items_by_lead ON items (lead, preprint) WHERE lead != '';
