"""Render a template as one page that needs no network, with all its text escaped."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from profiler import __version__
from profiler.progress import counted
from profiler.render.tables import figure


def render(template: str, **values: object) -> str:
    """`template` is a file in any folder of the package that is called `templates`."""
    return _environment().get_template(template).render(**values)


def _is_web_address(url: str) -> bool:
    return bool(re.match(r"https?://", url, re.IGNORECASE))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(sorted(Path(__file__).parents[1].rglob("templates"))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.filters |= {"show": lambda value, spec="": figure(value, spec), "counted": counted}
    environment.tests["web_address"] = _is_web_address
    return environment
