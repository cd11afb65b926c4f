"""The profile page of one person, and an index that compares many."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urlsplit

from crawler.people import name_key
from profiler.models.model import Model
from profiler.profiles import wording
from profiler.profiles.records import Profile
from profiler.render.output import write_text
from profiler.render.page import render
from profiler.traits import CAVEAT, POLES, title


def write_profile(
    profile: Profile, model: Model, path: str | Path, index: str | None = None
) -> None:
    write_text(Path(path), _render("profile.html", model, profile=profile, index=index))


def write_profiles(profiles: Iterable[Profile], model: Model, path: str | Path) -> None:
    """A page each, and an index. `path` is their folder, or else the index's own file."""
    path = Path(path)
    named = path.suffix.lower() in {".html", ".htm"}
    index = path if named else path / "index.html"
    folder = f"{path.stem}-people" if named else "people"
    people: dict[str, Profile] = {}
    for profile in profiles:
        stem = "-".join(re.findall("[a-z0-9]+", name_key(profile.name)))[:80] or "person"
        link = f"{folder}/{stem}.html"
        if link in people:
            link = f"{folder}/{stem}_{len(people)}.html"
        write_profile(profile, model, index.parent / link, f"../{quote(index.name)}")
        people[link] = _brief(profile)
    write_text(index, _render("profiles.html", model, people=people))


def _brief(profile: Profile) -> Profile:
    """Without its sentences, so that a long index holds little in memory."""
    traits = {
        trait: replace(score, evidence=(), passages=(), words={})
        for trait, score in (profile.traits or {}).items()
    }
    return replace(profile, traits=traits or None)


def _site(url: str) -> str:
    try:
        return urlsplit(url).hostname or url
    except ValueError:
        return url


def _render(template: str, model: Model, **values: object) -> str:
    shared = {"caveat": CAVEAT, "poles": POLES, "title": title, "site": _site, "wording": wording}
    return render(template, model=model, **shared, **values)
