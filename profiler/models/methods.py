"""The methods by name."""

from crawler.errors import UserError
from profiler.models.described import DescribedScorer
from profiler.models.full import FullScorer
from profiler.models.paper import PaperScorer
from profiler.models.portrait import PortraitScorer
from profiler.models.scorer import Scorer

#: From the simplest up. An evaluation sets a method beside those that come before it.
METHODS: dict[str, type[Scorer]] = {
    method.name: method for method in (PaperScorer, DescribedScorer, PortraitScorer, FullScorer)
}
#: The defaults for scoring people, and for learning from labels.
DEFAULT_METHOD, DEFAULT_LEARNER = PortraitScorer.name, FullScorer.name


def method_named(name: str) -> type[Scorer]:
    if name.casefold() not in METHODS:
        raise UserError(f'There is no method "{name}". Choose from {", ".join(METHODS)}.')
    return METHODS[name.casefold()]
