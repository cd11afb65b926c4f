from .analysis.lexicons import read_lexicon as read_lexicon
from .analysis.listing import mentions as mentions
from .analysis.listing import text_mentions as text_mentions
from .cohort.columns import add_columns as add_columns
from .cohort.exporting import export as export
from .cohort.recoding import recode as recode
from .cohort.study import study_cohort as study_cohort
from .database import Database as Database
from .errors import LexiconError as LexiconError
from .errors import UserError as UserError
from .models.matrix import matrix as matrix
from .models.model import Model as Model
from .parallel import use_scheduler as use_scheduler
from .profiles.report import write_profile as write_profile
from .profiles.report import write_profiles as write_profiles
from .profiles.rows import to_frame as to_frame
from .profiles.scoring import score as score
from .profiles.scoring import score_text as score_text
from .selection import Selection as Selection
from .sources import crawl as crawl
from .sources import import_paths as import_paths
from .training.estimators import FullClassifier as FullClassifier
from .training.evaluate import evaluate as evaluate
from .training.report import write_evaluation as write_evaluation
from .training.sample import read_sample as read_sample
from .training.train import train as train

__version__: str
