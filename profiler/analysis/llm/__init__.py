"""The user's own language model as the reader of statements."""
