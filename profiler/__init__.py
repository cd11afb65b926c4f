"""Big Five profiles from biographies. Each name here is imported when it is first used."""

from typing import TYPE_CHECKING

from profiler.lazy import exports

__version__ = "0.1.0"

if TYPE_CHECKING:
    from crawler.crawl import crawl as crawl
    from crawler.errors import UserError as UserError
    from crawler.importers.sources import import_paths as import_paths
    from lexicon.errors import LexiconError as LexiconError
    from profiler.analysis.lexicons import read_lexicon as read_lexicon
    from profiler.analysis.listing import mentions as mentions
    from profiler.analysis.listing import text_mentions as text_mentions
    from profiler.cohort.columns import add_columns as add_columns
    from profiler.cohort.exporting import export as export
    from profiler.cohort.recoding import recode as recode
    from profiler.cohort.study import study_cohort as study_cohort
    from profiler.database import Database as Database
    from profiler.models.full_method import FullClassifier as FullClassifier
    from profiler.models.matrix import matrix as matrix
    from profiler.models.model import Model as Model
    from profiler.parallel import use_scheduler as use_scheduler
    from profiler.profiles.report import write_profile as write_profile
    from profiler.profiles.report import write_profiles as write_profiles
    from profiler.profiles.rows import to_frame as to_frame
    from profiler.profiles.scoring import score as score
    from profiler.profiles.scoring import score_text as score_text
    from profiler.selection import Selection as Selection
    from profiler.training.evaluate import evaluate as evaluate
    from profiler.training.report import write_evaluation as write_evaluation
    from profiler.training.sample import read_sample as read_sample
    from profiler.training.train import train as train

__getattr__, __dir__ = exports(__file__)
