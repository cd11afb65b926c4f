"""The faults that a user can mend. Any other exception is a bug."""

from crawler.errors import UserError
from lexicon.errors import LexiconError

__all__ = ["LexiconError", "UserError"]
