"""From messages and a table of authors to a model, with its held-out figures."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from crawler.errors import UserError
from profiler.parallel import parallel_map
from profiler.progress import counted, track
from profiler.stats.audit import Audit
from profiler.stats.intervals import Array
from profiler.study.corpus.authors import Authors, AuthorSource, read_authors
from profiler.study.corpus.messages import MessageSource, author_key
from profiler.study.corpus.variables import Variable
from profiler.study.prediction.learner import Learner, TopWords
from profiler.study.prediction.model import METHODS, AuthorModel, audit_codes, learner_of
from profiler.study.prediction.outcomes import Outcome, as_outcome, encode_protected, group_names
from profiler.study.prediction.scores import Scores, score
from profiler.study.prediction.tally import AuthorTally

FOLDS = 5


@dataclass(frozen=True)
class Protection:
    """The same held-out authors, predicted without the correction and with it."""

    scores_before: Scores
    before: Audit
    after: Audit


@dataclass(frozen=True)
class OutcomeFit:
    outcome: Outcome
    #: A value for each of the fit's authors. NaN where it is missing, or was never held out.
    truth: Array
    held_out: Array
    scores: Scores
    contrasts: list[TopWords]
    choices: dict[str, str]
    protection: Protection | None


@dataclass(frozen=True)
class Fit:
    model: AuthorModel
    authors: list[str]
    results: dict[str, OutcomeFit]
    notes: list[str]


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
    _check(list(names), protect, method, folds)
    # A mistake in the table is found before the messages are read.
    for name in filter(None, [*names, protect]):
        table.variable(name, table.names, categorical=name in coded)

    tally = AuthorTally(messages, max(min_words, 1))
    X = learner.read(tally, training=True)
    columns = [table.variable(name, tally.authors, categorical=name in coded) for name in names]
    rows, notes = _choose_authors(tally, table, columns, min_words)
    X, people = X[rows], [tally.authors[row] for row in rows]
    spelled = (replace(column.take(rows), name=names[column.name]) for column in columns)
    try:
        targets, values = zip(*map(as_outcome, spelled), strict=True)
    except UserError as error:
        raise UserError(" ".join([str(error), *notes])) from None
    y = np.column_stack(values)
    learner.set_params(classes=[len(outcome.levels) for outcome in targets])
    if "years" in learner.get_params():
        learner.set_params(years=[n for n, outcome in enumerate(targets) if outcome.is_year])
    groups, protected = np.array([]), None
    if protect:
        attribute = table.variable(protect, people, categorical=protect in coded)
        groups, protected = group_names(attribute), encode_protected(attribute)

    parts = splits(y, min(FOLDS if folds is None else folds, len(y)))
    tests = parts[:1] if folds is None and learner.heavy else parts
    jobs = [Job(learner, X, y, protected, test) for test in [None, *tests]]
    jobs += [Job(learner, X, y, None, test) for test in tests if protect]
    learner, *predictions = run_jobs(jobs)
    held_out = _gather(predictions, tests, targets, len(y))
    unprotected = _gather(predictions[len(tests) :], tests, targets, len(y))

    results = {}
    for number, outcome in enumerate(targets):
        truth, ours, before = y[:, number], held_out[:, number], unprotected[:, number]
        if missing := int(np.isnan(truth).sum()):
            notes.append(f"{outcome.name} is missing for {counted(missing, 'author')}.")
        results[outcome.name] = OutcomeFit(
            outcome,
            truth,
            ours,
            score(outcome, truth, ours),
            learner.contrasts(number),
            learner.choices(number),
            _protection(outcome, truth, before, ours, groups) if protect and tests else None,
        )
    record = {
        "authors": len(y),
        "min_words": min_words,
        "protect": protect,
        "folds": len(parts),
        "folds_tested": len(tests),
        "scores": {name: asdict(result.scores) for name, result in results.items()},
    }
    # In the order of their hashes, the rows say nothing of who is who.
    marks, order = np.unique(tally.fingerprints[rows], return_index=True)
    baselines = np.array([outcome.baseline(own) for outcome, own in zip(targets, y.T, strict=True)])
    model = AuthorModel(method, list(targets), learner, baselines, marks, held_out[order], record)
    return Fit(model, people, results, notes)


def _learner(method: str, settings: dict[str, Any]) -> Learner:
    if method not in METHODS:
        raise UserError(f'There is no method "{method}". Choose from: {", ".join(METHODS)}.')
    learner = learner_of(method)()
    if foreign := sorted(settings.keys() - learner.get_params().keys()):
        raise UserError(f"The {method} method has no setting --{foreign[0].replace('_', '-')}.")
    learner.set_params(**settings)
    return learner


def _check(names: list[str], protect: str | None, method: str, folds: int | None) -> None:
    if not names or "author" in names:
        raise UserError("Give at least one outcome, other than the author's own column.")
    if protect in names:
        raise UserError(f'"{protect}" cannot be both predicted and protected. Fit it on its own.')
    if protect and method == "word-distance":
        raise UserError("The word-distance method cannot protect an attribute. The others can.")
    if folds is not None and (folds == 1 or folds < 0):
        raise UserError("Give 2 or more folds, or 0 to fit without testing.")


def _choose_authors(
    tally: AuthorTally, table: Authors, columns: list[Variable], min_words: int
) -> tuple[Array, list[str]]:
    """The rows with text and some outcome, by name, so that the files' order does not matter."""
    authors = tally.authors
    join = table.join(authors)
    notes, labelled = join.notes(), np.any([column.known for column in columns], axis=0)
    if blank := len(join.matched) - int(labelled.sum()):
        notes.append(f"Left out {counted(blank, 'author')} without a value for any outcome.")
    if brief := int((labelled & ~tally.has_text).sum()):
        lack = f"with under {min_words:,} words" if min_words > 1 else "without text"
        notes.append(f"Left out {counted(brief, 'author')} {lack}.")
    rows = np.flatnonzero(labelled & tally.has_text).tolist()
    return np.array(sorted(rows, key=lambda row: author_key(authors[row])), int), notes


def _protection(
    outcome: Outcome, truth: Array, before: Array, after: Array, groups: Array
) -> Protection:
    audits = (audit_codes(truth, own, groups, list(outcome.levels)) for own in (before, after))
    return Protection(score(outcome, truth, before), *audits)


def _gather(
    found: list[Array], tests: list[Array], outcomes: Sequence[Outcome], size: int
) -> Array:
    gathered = np.full((size, len(outcomes)), np.nan)
    for test, predicted in zip(tests, found, strict=False):
        gathered[test] = predicted
    return np.where([outcome.is_year for outcome in outcomes], gathered.round(), gathered)


#: Fewer authors than this are fitted sooner than workers start.
PARALLEL_AUTHORS = 200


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
    """Each job's predictions, or its fitted learner."""
    alone = jobs[0].learner.heavy or len(jobs[0].y) < PARALLEL_AUTHORS
    return list(track((map if alone else parallel_map)(_run, jobs), "Fitting", len(jobs)))


def _run(job: Job) -> Any:
    learner, X, y, protected, test = job
    # Sums over several threads differ in their last digits, and results must not depend on cores.
    with threadpool_limits(1):
        if test is None:
            return replace(learner).fit(X, y, protected)
        train = np.flatnonzero(~test)
        known = None if protected is None else protected[train]
        return replace(learner).fit(X[train], y[train], known).predict(X[np.flatnonzero(test)])
