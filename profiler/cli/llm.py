"""The `check-llm` command."""

import typer

from profiler.cli.app import JsonOption, app
from profiler.cli.terminal import print_json, print_paragraph, print_table
from profiler.progress import printable


@app.command("check-llm")
def check_llm(as_json: JsonOption = False) -> None:
    """Test whether your language model reads well enough for --reader llm."""
    from profiler.analysis.llm.check import check_llm

    found = check_llm()
    if as_json:
        print_json(found)
        raise typer.Exit(0 if found.passed else 1)
    print_paragraph(
        f"Agreement with {found.passages} model-written, model-labelled passages, in which "
        f"{found.statements} of {found.sentences} sentences are statements, with 95% intervals:"
    )
    print()
    rows = [
        [one.reader, *(f"{x:.2f}" for x in (one.precision, one.recall, one.f1, one.f1_with_pole))]
        for one in (found.model, found.shipped, found.baseline)
    ]
    print_table(["Reader", "Precision", "Recall", "F1", "F1 with trait and pole"], rows)
    print()
    if found.unread:
        verdict = (
            f"Failed: {len(found.unread)} of the passages got no usable answer, and are left out "
            f"of the model's figures. {found.unread[0]}"
        )
    elif found.passed:
        verdict = (
            "Passed: on trait and pole, the model does at least as well as the shipped reader. "
            "These passages are plainer than real ones, so check some of its statements too."
        )
    else:
        verdict = (
            "Failed: on trait and pole, the model does worse than the shipped reader. Use a larger "
            "model, or leave out --reader llm."
        )
    print_paragraph(printable(verdict))
    raise typer.Exit(0 if found.passed else 1)
