"""Statistics on plain arrays, which know nothing of biographies or of authors."""
