-- What a name, title or id led to on Wikipedia, so that it is not looked up twice.
CREATE TABLE lookups (
    query TEXT PRIMARY KEY,
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE
);
CREATE INDEX lookups_by_person ON lookups (person_id);

-- The addresses to fetch for each person. A crawl resumes from those that are not checked.
CREATE TABLE links (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    url TEXT NOT NULL,
    -- wikipedia, wikiquote, wikidata, article, user, search or result
    origin TEXT NOT NULL,
    -- 2 and up for the later pages of one biography.
    part INTEGER NOT NULL DEFAULT 1,
    page_id INTEGER REFERENCES pages (id) ON DELETE SET NULL,
    checked_at TEXT,
    problem TEXT,
    PRIMARY KEY (person_id, url)
);
CREATE INDEX links_by_page ON links (page_id);
CREATE INDEX links_by_url ON links (url);
