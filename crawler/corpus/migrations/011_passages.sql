-- The other columns of a table's row, such as its writer or edition, as a JSON object.
ALTER TABLE pages ADD COLUMN attributes TEXT NOT NULL DEFAULT '{}';
-- What is not prose about the person, as JSON: [[start, end, kind, reason], …].
ALTER TABLE pages ADD COLUMN set_aside TEXT NOT NULL DEFAULT '[]';
-- What another page of the person's also says, in the same form.
ALTER TABLE pages ADD COLUMN repeated TEXT NOT NULL DEFAULT '[]';
-- The user's word on single sections, which outranks both: {"Preface": "drop"}.
ALTER TABLE pages ADD COLUMN section_decisions TEXT NOT NULL DEFAULT '{}';

CREATE INDEX pages_by_text ON pages (person_id, text_hash);
