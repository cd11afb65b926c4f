CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    wikidata_id TEXT UNIQUE,
    description TEXT,
    gender TEXT,
    born INTEGER,
    died INTEGER,
    occupations TEXT NOT NULL DEFAULT '[]'
);

-- Every name that a person goes by, their own included. `key` ignores case and accents.
CREATE TABLE aliases (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    alias TEXT NOT NULL,
    key TEXT NOT NULL,
    PRIMARY KEY (person_id, key)
);
CREATE INDEX aliases_by_key ON aliases (key);

-- The other columns of a names file: country, era, group.
CREATE TABLE attributes (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    attribute TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (person_id, attribute)
);

CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    source TEXT NOT NULL,
    title TEXT NOT NULL,
    -- The product's verdict, and the user's, which outranks it.
    biography INTEGER NOT NULL,
    reason TEXT NOT NULL,
    duplicate_of INTEGER REFERENCES pages (id) ON DELETE SET NULL,
    decision TEXT CHECK (decision IN ('keep', 'drop')),
    kept INTEGER GENERATED ALWAYS AS (
        coalesce(decision = 'keep', biography AND duplicate_of IS NULL)
    ),
    fetched_at TEXT NOT NULL,
    dated TEXT,
    revision TEXT,
    licence TEXT,
    etag TEXT,
    last_modified TEXT,
    words INTEGER NOT NULL,
    text_hash TEXT NOT NULL,
    sections TEXT NOT NULL,
    locators TEXT NOT NULL,
    -- Last, so that SQLite reads the other columns without walking through it.
    text TEXT NOT NULL,
    UNIQUE (person_id, url)
);
CREATE INDEX pages_by_url ON pages (url);
CREATE INDEX pages_by_duplicate ON pages (duplicate_of);

-- The page as it was fetched, zlib-compressed UTF-8, so that a better extractor needs no crawl.
CREATE TABLE page_html (
    page_id INTEGER PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
    html BLOB NOT NULL
);
