"""From messages and a table of authors to a model, with its held-out figures."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from crawler.errors import UserError
from profiler.parallel import parallel_map
from profiler.progress import counted, track
from profiler.render.frames import data_frame
from profiler.stats.audit import Audit
from profiler.stats.calibration import calibrate
from profiler.stats.intervals import Array
from profiler.study.corpus.authors import AuthorSource, Join, read_authors
from profiler.study.corpus.messages import MessageSource, author_key
from profiler.study.corpus.variables import Variable
from profiler.study.prediction.languages import languages_of
from profiler.study.prediction.learner import Inference, Learner, TopWords
from profiler.study.prediction.methods import learner_of
from profiler.study.prediction.model import AuthorModel, audit_codes
from profiler.study.prediction.outcomes import Outcome, as_outcome, encode_protected, group_names
from profiler.study.prediction.scores import Scores, conclusion, score
from profiler.study.prediction.tally import AuthorTally

if TYPE_CHECKING:
    from pandas import DataFrame

FOLDS = 5
#: Fewer authors than this are fitted sooner than workers start.
PARALLEL_AUTHORS = 200
#: The bounds on how many words `predict` asks for. The upper one is Cutler and Kulis's.
ENOUGH_WORDS = (100, 500)


@dataclass(frozen=True)
class Protection:
    """The same held-out authors, predicted without the correction and with it."""

    scores_before: Scores
    before: Audit
    after: Audit


@dataclass(frozen=True, repr=False)
class OutcomeFit:
    outcome: Outcome
    #: A value for each of the fit's authors. NaN where it is missing, or was never held out.
    truth: Array
    held_out: Array
    scores: Scores
    contrasts: list[TopWords]
    choices: dict[str, str]
    protection: Protection | None

    def __repr__(self) -> str:
        return f"<OutcomeFit: {self.conclusion}>"

    @property
    def conclusion(self) -> str:
        return conclusion(self.outcome, self.scores)


@dataclass(frozen=True, repr=False)
class Fit:
    model: AuthorModel
    authors: list[str]
    results: dict[str, OutcomeFit]
    join: Join
    #: Who else was left out, in counts.
    omissions: list[str]

    def __repr__(self) -> str:
        return "\n".join([repr(self.model), *(one.conclusion for one in self.results.values())])

    @property
    def notes(self) -> list[str]:
        """Who was left out, and why. They name some authors, so the report does not show them."""
        return self.join.notes() + self.omissions

    def to_frame(self) -> "DataFrame":
        """A row for each outcome and held-out figure."""
        return data_frame(
            {"outcome": name, "authors": result.scores.authors, "figure": key}
            | asdict(figure.model)
            | {"baseline": figure.baseline}
            for name, result in self.results.items()
            for key, figure in result.scores.figures.items()
        )


def fit(
    messages: MessageSource,
    authors: AuthorSource,
    outcomes: str | Sequence[str],
    method: str = "auto",
    *,
    protect: str | None = None,
    categorical: str | Sequence[str] = (),
    min_words: int = 1,
    folds: int | None = None,
    **settings: Any,
) -> Fit:
    """Cross-validate a method, and fit it to all authors.

    `settings` are the parameters of the method's estimator. `folds` is five unless given, of which
    the network is tested on one. Zero skips the test.
    """
    table = read_authors(authors)
    names, coded = table.named(outcomes), table.named(categorical)
    protect = table.column(protect) if protect else None
    learner = _learner(method, settings)
    _check(list(names), protect, folds)
    if protect and not learner.can_protect:
        raise UserError(f"The {method} method cannot protect an attribute. Use --method auto.")
    # A mistake in the table is found before the messages are read.
    for name in filter(None, [*names, protect]):
        table.variable(name, table.names, categorical=name in coded)

    tally = AuthorTally(messages)
    X = learner.read(tally, training=True)
    join = table.join(tally.authors)
    columns = [table.variable(name, tally.authors, categorical=name in coded) for name in names]
    rows, notes = _choose_authors(tally, join, columns, min_words)
    X, people = X[rows], np.array(tally.authors, object)[rows].tolist()
    spelled = (replace(column.take(rows), name=names[column.name]) for column in columns)
    try:
        targets, values = zip(*map(as_outcome, spelled), strict=True)
    except UserError as error:
        raise UserError(" ".join([str(error), *join.notes(), *notes])) from None
    y = np.column_stack(values)
    learner.set_outcomes(targets)
    groups, protected = np.array([]), None
    if protect:
        attribute = table.variable(protect, people, categorical=protect in coded)
        groups, protected = group_names(attribute), encode_protected(attribute)

    parts = splits(y, min(FOLDS if folds is None else folds, len(y)))
    tests = parts[:1] if folds is None and learner.slow else parts
    jobs = [Job(learner, X, y, protected, test) for test in [None, *tests]]
    jobs += [Job(learner, X, y, None, test) for test in tests if protect]
    learner, *inferred = run_jobs(jobs)
    held_out = _in_order(inferred[: len(tests)], tests, targets, len(y))
    before = _in_order(inferred[len(tests) :], tests, targets, len(y))

    results, calibrations = {}, []
    for number, outcome in enumerate(targets):
        truth, predicted = y[:, number], held_out.values[:, number]
        if missing := int(np.isnan(truth).sum()):
            notes.append(f"{outcome.name} is missing for {counted(missing, 'author')}.")
        protection = None
        if protect and tests:
            unprotected, levels = before.values[:, number], list(outcome.levels)
            protection = Protection(
                score(outcome, truth, unprotected, before.class_scores[number]),
                audit_codes(truth, unprotected, groups, levels),
                audit_codes(truth, predicted, groups, levels),
            )
        class_scores = held_out.class_scores[number]
        results[outcome.name] = OutcomeFit(
            outcome,
            truth,
            predicted,
            score(outcome, truth, predicted, class_scores),
            learner.contrasts(number),
            learner.choices(number),
            protection,
        )
        calibrated = learner.is_calibrated(number)
        calibrations.append(None if calibrated else _calibration(truth, class_scores))
    samples = tally.samples
    record = {
        "authors": len(y),
        "min_words": min_words,
        "protect": protect,
        "folds": len(parts),
        "folds_tested": len(tests),
        "scores": {name: asdict(result.scores) for name, result in results.items()},
        "guessing": [
            name for name, one in results.items() if tests and not one.scores.better_than_guessing
        ],
        "vocabulary": learner.vocabulary_sizes(),
        "languages": languages_of([samples[row] for row in rows]),
        "enough_words": _enough_words(int(np.median(tally.words[rows]))),
    }
    # In the order of their hashes, the rows say nothing of who is who.
    fingerprints, order = np.unique(tally.fingerprints[rows], return_index=True)
    baselines = np.array([outcome.baseline(own) for outcome, own in zip(targets, y.T, strict=True)])
    model = AuthorModel(
        method=method,
        outcomes=list(targets),
        learner=learner,
        calibrations=calibrations,
        baselines=baselines,
        fingerprints=fingerprints,
        held_out=held_out.values[order],
        record=record,
    )
    return Fit(model, people, results, join, notes)


def _learner(method: str, settings: dict[str, Any]) -> Learner:
    learner = learner_of(method)()
    if foreign := sorted(settings.keys() - learner.get_params().keys()):
        raise UserError(f"The {method} method has no setting --{foreign[0].replace('_', '-')}.")
    learner.set_params(**settings)
    return learner


def _check(names: list[str], protect: str | None, folds: int | None) -> None:
    if not names or "author" in names:
        raise UserError("Give at least one outcome, other than the author's own column.")
    if protect in names:
        raise UserError(f'"{protect}" cannot be both predicted and protected. Fit it on its own.')
    if folds is not None and (folds == 1 or folds < 0):
        raise UserError("Give 2 or more folds, or 0 to fit without testing.")


def _choose_authors(
    tally: AuthorTally, join: Join, columns: list[Variable], min_words: int
) -> tuple[Array, list[str]]:
    """The rows with text and some outcome, by name, so that the files' order does not matter."""
    authors, notes = tally.authors, []
    labelled = np.any([column.known for column in columns], axis=0)
    has_text = tally.words >= max(min_words, 1)
    if blank := len(join.matched) - int(labelled.sum()):
        notes.append(f"Left out {counted(blank, 'author')} without a value for any outcome.")
    if brief := int((labelled & ~has_text).sum()):
        lack = f"with under {min_words:,} words" if min_words > 1 else "without text"
        notes.append(f"Left out {counted(brief, 'author')} {lack}.")
    rows = np.flatnonzero(labelled & has_text).tolist()
    return np.array(sorted(rows, key=lambda row: author_key(authors[row])), int), notes


def _enough_words(median: int) -> int:
    """`predict` flags a text with fewer, as a model is overconfident far below its own lengths."""
    least, most = ENOUGH_WORDS
    return min(max(median // 10, least), most, median // 2)


def _in_order(
    folds: list[Inference], tests: list[Array], outcomes: Sequence[Outcome], size: int
) -> Inference:
    """The folds' results in the order of the authors, with NaN for those never held out."""
    values = np.full((size, len(outcomes)), np.nan)
    class_scores = [np.full((size, len(outcome.levels)), np.nan) for outcome in outcomes]
    for test, fold in zip(tests, folds, strict=False):
        values[test] = fold.values
        for everyone, own in zip(class_scores, fold.class_scores, strict=True):
            everyone[test] = own
    years = [outcome.is_year for outcome in outcomes]
    return Inference(np.where(years, values.round(), values), class_scores)


def _calibration(truth: Array, class_scores: Array) -> Array | None:
    """The slopes and the intercepts that turn held-out scores into each class's log-odds."""
    known = ~np.isnan(truth) & ~np.isnan(class_scores).any(axis=1)
    if not class_scores[known].size:
        return None
    unprotected = np.empty((known.sum(), 0))
    columns = enumerate(class_scores[known].T)
    return np.transpose(
        [calibrate(own, truth[known] == label, unprotected) for label, own in columns]
    )


class Job(NamedTuple):
    learner: Learner
    X: Any
    y: Array
    protected: Array | None
    #: The authors to hold out and predict. None asks for the model of all authors.
    test: Array | None


def splits(y: Array, folds: int) -> list[Array]:
    """Masks of each fold's authors, drawn at random with a fixed seed.

    Authors are dealt in the order of which outcomes they have, so every fold gets its part of an
    outcome that few have.
    """
    shuffled = np.random.default_rng(0).permutation(len(y))
    order = shuffled[np.lexsort(np.isnan(y[shuffled]).T)]
    return [np.argsort(order) % folds == fold for fold in range(folds)]


def run_jobs(jobs: Sequence[Job]) -> list[Any]:
    """Each job's `Inference`, or its fitted learner."""
    alone = jobs[0].learner.slow or len(jobs[0].y) < PARALLEL_AUTHORS
    return list(track((map if alone else parallel_map)(_run, jobs), "Fitting", len(jobs)))


def _run(job: Job) -> Any:
    learner, X, y, protected, test = job
    # Sums over several threads differ in their last digits, and results must not depend on cores.
    with threadpool_limits(1):
        if test is None:
            return replace(learner).fit(X, y, protected)
        train = np.flatnonzero(~test)
        known = None if protected is None else protected[train]
        return replace(learner).fit(X[train], y[train], known).infer(X[np.flatnonzero(test)])
