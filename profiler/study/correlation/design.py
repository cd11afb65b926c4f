"""What one outcome's regressions share: their authors, their controls and their contrasts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crawler.errors import UserError
from profiler.progress import counted
from profiler.stats.regression import COLLINEAR, Floats, project_out
from profiler.study.corpus.variables import Variable

MAX_LEVELS = 300


@dataclass(frozen=True, slots=True)
class Contrast:
    """A numeric or binary outcome, or one level of a categorical outcome against the rest."""

    name: str
    values: Floats
    #: Whom a negative coefficient points to, and whom a positive one does.
    poles: tuple[str, str]


@dataclass(frozen=True, slots=True)
class Design:
    #: The authors who have the outcome and every control. All else here is about them alone.
    rows: NDArray[np.intp]
    outcome: Variable
    controls: list[Variable]
    #: Orthonormal columns that span the intercept and the controls.
    basis: Floats
    contrasts: list[Contrast]
    notes: list[str]


def design(outcome: Variable, controls: Sequence[Variable]) -> Design:
    """An outcome is never its own control, so one list of controls serves several outcomes."""
    variables = [outcome, *(control for control in controls if control.name != outcome.name)]
    known = np.all([variable.known for variable in variables], axis=0)
    notes = []
    if lost := int((~known).sum()):
        gaps = (f"{one.name} {gap:,}" for one in variables if (gap := int((~one.known).sum())))
        notes.append(f"Left out {counted(lost, 'author')} with missing values ({', '.join(gaps)}).")
    outcome, *controls = (variable.take(known) for variable in variables)
    size = len(outcome.values)
    basis = np.full((size, 1), max(size, 1) ** -0.5)
    used: list[Variable] = []
    for control in controls:
        wider = _extended(basis, control)
        added = wider.shape[1] - basis.shape[1]
        wanted = len(_contrasts(control)) - 1 if control.kind == "categorical" else 1
        earlier = " and ".join(one.name for one in used)
        if len(np.unique(control.values)) < 2:
            notes.append(f"The control {control.name} is constant, and was left out.")
        elif not added:
            notes.append(
                f"The control {control.name} is collinear with {earlier}, so it adds nothing."
            )
        elif added < wanted:
            notes.append(f"Some levels of the control {control.name} are collinear with {earlier}.")
        if added:
            basis, used = wider, [*used, control]
    if size < basis.shape[1] + 2:
        raise UserError(
            f"Only {counted(size, 'author')} can be used for {outcome.name}, which is too few. "
            + " ".join([*notes, "Add authors, or use fewer controls."])
        )
    contrasts = _testable(outcome, basis, " and ".join(one.name for one in used), notes)
    return Design(np.flatnonzero(known), outcome, used, basis, contrasts, notes)


def _testable(outcome: Variable, basis: Floats, controls: str, notes: list[str]) -> list[Contrast]:
    if len(np.unique(outcome.values)) < 2:
        fault = f"The outcome {outcome.name} is constant among the authors."
        raise UserError(" ".join([fault, *notes, "Choose another."]))
    contrasts = []
    for contrast in _contrasts(outcome):
        if _orthogonal_part(contrast.values, basis) is None:
            notes.append(f"{contrast.name} is collinear with {controls}, and was left out.")
        else:
            contrasts.append(contrast)
    if not contrasts:
        raise UserError(
            f"The outcome {outcome.name} is collinear with {controls}, so nothing is left to "
            "explain. Remove that control."
        )
    return contrasts


def _contrasts(variable: Variable) -> list[Contrast]:
    name, values = variable.name, variable.values
    if variable.kind != "categorical":
        low, high = variable.levels or ("low", "high")
        return [Contrast(name, values, (low, high))]
    present = {variable.levels[int(code)]: code for code in np.unique(values)}
    if len(present) > MAX_LEVELS:
        raise UserError(
            f"{name} has {len(present):,} different values, and the limit is {MAX_LEVELS}. "
            "Group them, or write them as numbers."
        )
    return [
        Contrast(f"{name}={level}", (values == code).astype(float), (f"not {level}", level))
        for level, code in present.items()
    ]


def _extended(basis: Floats, control: Variable) -> Floats:
    for contrast in _contrasts(control):
        if (direction := _orthogonal_part(contrast.values, basis)) is not None:
            basis = np.column_stack([basis, direction])
    return basis


def _orthogonal_part(values: Floats, basis: Floats) -> Floats | None:
    """The values' residuals from the basis, at unit length, or None if they lie in its span."""
    if len(np.unique(values)) < 2:
        return None
    residuals = project_out(values, basis)
    if residuals @ residuals <= COLLINEAR * values.var() * len(values):
        return None
    return residuals / float(np.linalg.norm(residuals))
