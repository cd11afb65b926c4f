"""The files that users bring: opening them, and reading their tables and dates."""
