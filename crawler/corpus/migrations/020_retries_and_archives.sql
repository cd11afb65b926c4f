-- `origin` may now also be entity, split, entry, wikisource or archive.

-- The copy to fetch if the link proves dead.
ALTER TABLE links ADD COLUMN archive TEXT;
-- How often in a row the link has failed for a passing reason, and when it last did.
ALTER TABLE links ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE links ADD COLUMN failed_at TEXT;

-- Version 0.1 took a 403 as final.
UPDATE links SET checked_at = NULL WHERE problem = 'was refused with status 403';

-- It marked a failure at Wikidata by leaving the article unchecked, and stored an id for a label
-- that it could not get. Both lookups are to be made again.
INSERT OR IGNORE INTO links (person_id, url, origin, problem)
SELECT people.id, 'https://www.wikidata.org/wiki/Special:EntityData/' || wikidata_id || '.json',
    'entity', 'could not be read in full when the person was crawled'
FROM people JOIN links ON person_id = people.id AND origin = 'wikipedia' AND page_id
WHERE wikidata_id NOT NULL
    AND (checked_at IS NULL OR occupations GLOB '*"Q[0-9]*' OR gender GLOB 'Q[0-9]*');

UPDATE people SET gender = NULL WHERE gender GLOB 'Q[0-9]*';
UPDATE people SET occupations = (
    SELECT json_group_array(value) FROM json_each(occupations) WHERE value NOT GLOB 'Q[0-9]*'
)
WHERE occupations GLOB '*"Q[0-9]*';
