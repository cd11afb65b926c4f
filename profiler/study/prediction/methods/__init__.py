"""The methods of `study fit`. Each is a module here, whose `METHOD` is its `Learner`."""

import importlib
import pkgutil

from crawler.errors import UserError
from profiler.study.prediction.learner import Learner


def learner_of(method: str) -> type[Learner]:
    modules = (module.name for module in pkgutil.iter_modules(__path__))
    known = {name.replace("_", "-"): name for name in modules if not name.startswith("_")}
    if method not in known:
        raise UserError(f'There is no method "{method}". Choose from: {", ".join(known)}.')
    learner: type[Learner] = importlib.import_module(f"{__name__}.{known[method]}").METHOD
    return learner
