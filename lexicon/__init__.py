"""From a text and a name to statements about character, and to mentions of trait words."""
