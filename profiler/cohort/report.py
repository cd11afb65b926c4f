"""A cohort's report: one page that needs no other file, and its figures as files for print."""

import glob
from pathlib import Path

from markupsafe import Markup

from profiler.cohort import tables
from profiler.cohort.findings import findings
from profiler.cohort.methods import REFERENCES, method_paragraphs, overview
from profiler.cohort.study import Cohort
from profiler.render.output import replacing_in, write_text
from profiler.render.page import render
from profiler.traits import CAVEAT

_FORMATS = ("pdf", "svg")


def write_cohort(cohort: Cohort, path: str | Path) -> list[Path]:
    """Write the report, and beside it the figures, whose names begin with its own."""
    path = Path(path)
    with replacing_in(path.parent, figures_of(path)) as drafts:
        figures = draft_report(cohort, drafts / path.name)
    return [path, *map(path.with_name, figures)]


def figures_of(report: Path) -> list[Path]:
    """Those that an earlier report of this name left."""
    return [
        path
        for name in ("effects-[0-9]*", "distributions", "coverage", "reliability")
        for form in _FORMATS
        for path in report.parent.glob(f"{glob.escape(report.stem)}-{name}.{form}")
    ]


def draft_report(cohort: Cohort, path: Path) -> list[str]:
    """Return the names of the figures' files."""
    from profiler.cohort.figures import WIDTH, plots
    from profiler.render.figures import drawing, image, save

    names = []
    shown: dict[str, list[tuple[Markup, str, str]]] = {}
    for plot in plots(cohort):
        files = {form: path.with_name(f"{path.stem}-{plot.name}.{form}") for form in _FORMATS}
        with drawing(WIDTH, plot.height) as figure:
            plot.draw(figure)
            for file in files.values():
                save(figure, file)
                # The layout is settled, and to work it out again would double the time.
                figure.set_layout_engine(None)
        picture = image(files["svg"].read_bytes(), plot.caption)
        shown.setdefault(plot.section, []).append((picture, plot.caption, files["pdf"].name))
        names += [file.name for file in files.values()]
    methods = method_paragraphs(cohort)
    write_text(path, _render("cohort.html", cohort, plots=shown, methods=methods))
    return names


def notebook_view(cohort: Cohort) -> str:
    return _render("cohort_notebook.html", cohort)


def _render(template: str, cohort: Cohort, **values: object) -> str:
    return render(
        template,
        people=len(cohort.members),
        overview=overview(cohort),
        findings=findings(cohort.associations),
        advice=tables.ranking_advice(cohort.measurement),
        sections=tables.sections(cohort),
        caveat=CAVEAT,
        references=REFERENCES,
        **values,
    )
