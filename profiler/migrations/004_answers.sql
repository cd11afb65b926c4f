-- What the user's language model made of each passage. Only usable answers are kept.
CREATE TABLE answers (
    person_id INTEGER NOT NULL REFERENCES people (id) ON DELETE CASCADE,
    -- A hash of the model's name, the prompt and the masked passage.
    request TEXT NOT NULL,
    -- The model, as the server named it.
    served_by TEXT NOT NULL,
    -- Each statement's code by its number in the passage: {"4": "d2 com+ res-"}.
    codes TEXT NOT NULL,
    PRIMARY KEY (person_id, request)
);
CREATE INDEX answers_by_request ON answers (request);
