"""A temporary file for texts that are too many to keep in memory."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from crawler.errors import UserError


@contextmanager
def spool() -> Iterator[IO[bytes]]:
    try:
        with tempfile.TemporaryFile() as file:
            yield file
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise UserError(
            f"{tempfile.gettempdir()} has no room to hold the texts while they are checked. "
            "Free some space, or set TMPDIR to another folder."
        ) from None
