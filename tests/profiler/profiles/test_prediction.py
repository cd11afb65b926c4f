import numpy as np

from profiler.models.features import Features
from profiler.profiles.prediction import half_scores, split_halves, standard_errors

PARAGRAPHS, TERMS = 60, 30


def text(draw, words):
    """Paragraphs drawn afresh from one person's way of being written about."""
    sentences = np.arange(PARAGRAPHS)
    terms = draw.choice(
        words, PARAGRAPHS * TERMS, p=(odds := 1 / np.arange(1, len(words) + 1)) / odds.sum()
    )
    lengths = np.full(PARAGRAPHS, 3 * TERMS)
    return Features(lengths, sentences, sentences, terms, np.repeat(sentences, TERMS), (), ())


def test_halves_share_nothing_and_miss_nothing():
    whole = text(np.random.default_rng(0), np.arange(100))
    for first, second in split_halves(whole):
        assert first.lengths.sum() == second.lengths.sum()
        assert ((first.lengths > 0) != (second.lengths > 0)).all()


def test_the_standard_error_is_how_much_a_new_text_would_score_differently(full):
    draw = np.random.default_rng(0)
    texts = [text(draw, np.arange(6000)) for _ in range(60)]
    real = np.std([full.scorer.log_odds(one) for one in texts], axis=0)
    stated = np.mean([standard_errors(half_scores(full.scorer, one)) for one in texts], axis=0)
    assert 0.75 < np.mean(stated / real) < 1.3
