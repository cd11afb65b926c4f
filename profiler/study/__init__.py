"""Open-vocabulary studies of authors. Each name here is imported when it is first used."""

from typing import TYPE_CHECKING

from profiler.lazy import exports

if TYPE_CHECKING:
    from profiler.study.corpus.encoding import read_corpus as read_corpus
    from profiler.study.corpus.ngrams import count_ngrams as count_ngrams
    from profiler.study.correlation.categories import read_lexicon as read_lexicon
    from profiler.study.correlation.categories import read_topics as read_topics
    from profiler.study.correlation.differential import correlate as correlate
    from profiler.study.correlation.examples import find_examples as find_examples
    from profiler.study.correlation.report import write_report as write_report
    from profiler.study.correlation.settings import Settings as Settings
    from profiler.study.correlation.settings import TopicSettings as TopicSettings
    from profiler.study.correlation.topics import fit_topics as fit_topics
    from profiler.study.prediction.crank import crank as crank
    from profiler.study.prediction.fitting import fit as fit
    from profiler.study.prediction.methods.auto import Blend as Blend
    from profiler.study.prediction.methods.char_cnn import CharCnn as CharCnn
    from profiler.study.prediction.methods.ridge import PairwiseRidge as PairwiseRidge
    from profiler.study.prediction.methods.word_distance import WordDistance as WordDistance
    from profiler.study.prediction.model import AuthorModel as AuthorModel
    from profiler.study.prediction.report import write_fit as write_fit

__getattr__, __dir__ = exports(__file__)
