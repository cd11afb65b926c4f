"""The methods by name, and fitting one many times over."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress

from sklearn.base import clone

from profiler.models.classifier import Targets, TraitClassifier
from profiler.models.features import Features
from profiler.models.full_method import FullClassifier
from profiler.models.marker_methods import DescribedClassifier, PaperClassifier
from profiler.models.scorers import Scorer
from profiler.parallel import parallel_map
from profiler.progress import track
from profiler.stats.intervals import Array
from profiler.training.sample import Sample

CLASSIFIERS: dict[str, type[TraitClassifier]] = {
    "paper": PaperClassifier,
    "described": DescribedClassifier,
    "full": FullClassifier,
}

# The sample travels with each task, so a task makes several fits.
_FITS_A_TASK = 10


def fit_each(method: str, sample: Sample, trainings: Sequence[Array]) -> Iterator[Scorer]:
    """A model for each choice of training people, on every core."""
    classifier = CLASSIFIERS[method](sample.traits)
    work = partial(
        _fit_some,
        classifier,
        sample.features,
        Targets(sample.high, sample.strength, sample.protected),
    )
    size = min(_FITS_A_TASK, (len(trainings) + 1) // 2)
    tasks = [trainings[at : at + size] for at in range(0, len(trainings), size)]
    scorers = (scorer for some in parallel_map(work, tasks) for scorer in some)
    return track(scorers, f"Fitting {method}", len(trainings))


def _fit_some(
    classifier: TraitClassifier,
    features: Sequence[Features],
    targets: Targets,
    trainings: Sequence[Array],
) -> list[Scorer]:
    return [
        clone(classifier)
        .fit(list(compress(features, used)), *(part[used] for part in targets))
        .scorer_
        for used in trainings
    ]
