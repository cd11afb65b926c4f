"""The operator's contact, which sites see in the User-Agent."""

import os
import re
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_config_path

from crawler.errors import UserError

#: The name that robots.txt rules address.
PRODUCT = "adjectival"


def config_folder() -> Path:
    return user_config_path(PRODUCT)


def known_contact() -> str | None:
    """``$PROFILER_CONTACT``, or else the contact that was remembered."""
    if contact := os.environ.get("PROFILER_CONTACT", "").strip():
        return contact
    path = config_folder() / "contact.txt"
    return path.read_text(encoding="utf-8").strip() or None if path.is_file() else None


def remember_contact(contact: str) -> None:
    if not re.search(r"\S@\S+\.\w|https?://\S", contact):
        raise UserError(f'"{contact}" is neither an e-mail address nor a web address.')
    config_folder().mkdir(parents=True, exist_ok=True)
    (config_folder() / "contact.txt").write_text(f"{contact.strip()}\n", encoding="utf-8")


def user_agent(contact: str | None) -> str:
    about = "; ".join(filter(None, ["biography research bot", " ".join((contact or "").split())]))
    return f"{PRODUCT}/{version(PRODUCT)} ({re.sub(r'[^ -~]', '?', about)[:300]})"
