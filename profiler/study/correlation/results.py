"""What a differential language analysis found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawler.errors import UserError
from profiler.progress import counted
from profiler.render.frames import data_frame
from profiler.render.output import write_csv
from profiler.stats.regression import Coefficients, Floats
from profiler.study.corpus.authors import Join
from profiler.study.corpus.tokens import tokenize
from profiler.study.correlation.design import Contrast, Design
from profiler.study.correlation.features import FeatureTable, Kind
from profiler.study.correlation.settings import Settings

if TYPE_CHECKING:
    from pandas import DataFrame


class Finding(NamedTuple):
    """One feature against one outcome: a row of ``correlations.csv``."""

    outcome: str
    feature: str
    beta: float
    p: float
    significant: bool
    kind: Kind
    goes_with: str
    se: float
    ci_low: float
    ci_high: float
    p_corrected: float
    #: NaN unless the t-test alone would call the feature significant.
    p_saddlepoint: float
    n: int
    users: int
    frequency: float


@dataclass(frozen=True, repr=False)
class Correlations:
    """Every feature against one contrast. The arrays follow the order of `features`."""

    contrast: Contrast
    design: Design
    features: FeatureTable
    coefficients: Coefficients
    p_corrected: Floats
    p_saddlepoint: Floats
    significant: NDArray[np.bool_]

    def __repr__(self) -> str:
        found = f"{int(self.significant.sum()):,} of {counted(self.tested, 'feature')} significant"
        return f"<Correlations with {self.contrast.name}: {found}>"

    def to_frame(self) -> "DataFrame":
        return data_frame(self.findings())

    @property
    def tested(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.coefficients.p)))

    def findings(self, limit: int | None = None) -> Iterator[Finding]:
        """The significant features from the strongest down, and then the others by their p."""
        fit, features = self.coefficients, self.features
        order = np.argsort(np.where(self.significant, -np.abs(fit.beta), fit.p), stable=True)
        order = order[: self.tested][:limit]
        beta, margin = fit.beta[order], fit.margin[order]
        return map(
            Finding,
            [self.contrast.name] * len(order),
            [features.names[column] for column in order],
            beta.tolist(),
            fit.p[order].tolist(),
            self.significant[order].tolist(),
            [features.kinds[column] for column in order],
            [self.contrast.poles[positive] for positive in (beta > 0).tolist()],
            fit.se[order].tolist(),
            (beta - margin).tolist(),
            (beta + margin).tolist(),
            self.p_corrected[order].tolist(),
            self.p_saddlepoint[order].tolist(),
            [len(self.design.rows)] * len(order),
            features.users[order].tolist(),
            features.frequency[order].tolist(),
        )

    @cached_property
    def discoveries(self) -> list[Finding]:
        """The significant features, from the strongest down."""
        return list(self.findings(int(self.significant.sum())))


@dataclass(frozen=True, repr=False)
class Study:
    settings: Settings
    authors: list[str]
    messages: int
    words: int
    features: FeatureTable
    #: Where the topics and the categories came from.
    sources: dict[Kind, str]
    results: list[Correlations]
    join: Join
    #: Who and what else was left out, with authors as counts.
    omissions: list[str]

    def __repr__(self) -> str:
        outcomes = dict.fromkeys(result.design.outcome.name for result in self.results)
        found = sum(int(result.significant.sum()) for result in self.results)
        return (
            f"<Study of {', '.join(outcomes)}: {counted(len(self.authors), 'author')}, "
            f"{counted(len(self.features.names), 'feature')}, {found:,} significant>"
        )

    @property
    def notes(self) -> list[str]:
        """Who and what was left out. They name some authors, so the report does not show them."""
        return self.join.notes() + self.omissions

    def to_frame(self) -> "DataFrame":
        """The rows of ``correlations.csv``."""
        return data_frame(self.findings())

    def findings(self) -> Iterator[Finding]:
        """Every test, outcome by outcome."""
        return (finding for result in self.results for finding in result.findings())

    def write_csv(self, path: str | Path) -> None:
        write_csv(Path(path), Finding._fields, self.findings())

    def columns(self, features: str | Sequence[str]) -> list[int]:
        return list(map(self.column, [features] if isinstance(features, str) else features))

    def column(self, feature: str) -> int:
        """A feature's position. A phrase may have any case, and underscores for its spaces."""
        phrases = (" ".join(tokenize(text)) for text in (feature, feature.replace("_", " ")))
        for name in (feature, *phrases):
            if name in self._positions:
                return self._positions[name]
        raise UserError(
            f'"{feature}" is not among the features. Too few authors may use it: '
            "see --min-share and --no-pmi."
        )

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.features.names)}
