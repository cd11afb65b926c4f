-- The sentences that a reader took to tell of the person's character.
CREATE TABLE statements (
    analysis_id INTEGER NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
    sentence TEXT NOT NULL,
    offset INTEGER NOT NULL,
    kind TEXT NOT NULL,
    -- Each facet with its pole, the likeliest first: "temper low, compassion high".
    facets TEXT NOT NULL,
    confidence REAL NOT NULL
);
CREATE INDEX statements_by_analysis ON statements (analysis_id);
