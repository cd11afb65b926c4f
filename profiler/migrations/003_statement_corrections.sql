-- The user's own coding of sentences. It refers to wording and not to an analysis, so it outlives
-- them, whichever the reader.
CREATE TABLE statement_corrections (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    sentence TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- As in statements. Empty for a sentence that is no statement.
    facets TEXT NOT NULL,
    -- For a sentence of a blind sample: the facets that it was given there, which a later change
    -- of mind leaves alone, and a weight in inverse proportion to its chance of being drawn.
    blind_facets TEXT,
    weight REAL,
    PRIMARY KEY (person_id, sentence)
);
