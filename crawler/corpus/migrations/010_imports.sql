-- How many pages of a dump or WARC file an unfinished import has dealt with.
CREATE TABLE imports (
    fingerprint TEXT PRIMARY KEY,
    pages INTEGER NOT NULL,
    finished INTEGER NOT NULL
);
