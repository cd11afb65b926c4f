"""The corpus: people and their pages, in one SQLite file."""
