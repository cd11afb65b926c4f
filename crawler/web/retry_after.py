"""The header by which a server asks for a pause."""

import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if re.fullmatch(r"\s*[0-9]+(?:\.[0-9]+)?\s*", header):
        return min(float(header), 1e9)
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(header).timestamp() - time.time())
    return None
