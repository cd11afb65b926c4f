"""The profile page of one person, and an index that compares many."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from crawler.people import name_key
from lexicon.traits import TRAITS
from profiler.models.balance import THRESHOLD
from profiler.models.model import Model
from profiler.profiles import quotations, wording
from profiler.profiles.records import Profile
from profiler.render.output import replacing_in, write_text
from profiler.render.page import render
from profiler.traits import CAVEAT, title


def write_profile(
    profile: Profile, model: Model, path: str | Path, index: str | None = None
) -> None:
    write_text(Path(path), _render("profile.html", model, profile=profile, index=index))


def write_profiles(profiles: Iterable[Profile], model: Model, path: str | Path) -> None:
    """A page each, and an index. `path` is their folder, or else the index's own file.

    The pages that an earlier index had of other people are removed.
    """
    path = Path(path)
    named = path.suffix.lower() in {".html", ".htm"}
    index = path if named else path / "index.html"
    folder = index.parent / (f"{path.stem}-people" if named else "people")
    back = f"../{quote(index.name)}"
    people: dict[str, Profile] = {}
    with replacing_in(folder, _earlier_pages(folder, back)) as drafts:
        for profile in profiles:
            stem = _stem(profile.name)
            if (drafts / f"{stem}.html").exists():
                stem += f"_{len(people)}"
            write_profile(profile, model, drafts / f"{stem}.html", back)
            people[f"{folder.name}/{stem}.html"] = _brief(profile)
    names = Counter(name_key(profile.name) for profile in people.values())
    shared = {link for link, profile in people.items() if names[name_key(profile.name)] > 1}
    write_text(index, _render("profiles.html", model, people=people, namesakes=shared))


def _stem(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", name_key(name)))[:80] or "person"


def _earlier_pages(folder: Path, back: str) -> Iterator[Path]:
    """Those that link back to this index and keep our names for them, so no file of the user's."""
    for path in filter(Path.is_file, folder.glob("*.html")):
        page = path.read_text(encoding="utf-8", errors="replace")
        name = re.search("<title>(.*?)</title>", page, re.DOTALL)
        ours = name and re.fullmatch(rf"{_stem(html.unescape(name[1]))}(_\d+)?", path.stem)
        if ours and f'href="{back}">Everyone<' in page:
            yield path


def _brief(profile: Profile) -> Profile:
    """Without its sentences, so that a long index holds little in memory."""
    traits = {
        trait: replace(score, evidence=(), passages=(), words={})
        for trait, score in (profile.traits or {}).items()
    }
    return replace(
        profile,
        traits=traits or None,
        facets={},
        by_source=(),
        by_period=(),
        disagreements=(),
        descriptions={},
    )


def _render(template: str, model: Model, **values: object) -> str:
    return render(
        template,
        model=model,
        fitted=model.scorer.needs.labels,
        all_traits=TRAITS,
        portrait_threshold=THRESHOLD,
        caveat=CAVEAT,
        title=title,
        quotations=quotations,
        wording=wording,
        **values,
    )
