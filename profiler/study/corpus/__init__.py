"""Read a study's messages and its table of authors, and count their words."""
