"""Measure the shipped reader: ``python -m training.statements.evaluate [tuning]``."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lexicon.attribution import find_mentions
from lexicon.markers import default_lexicon
from lexicon.mentions import Subject
from lexicon.statements import Coding, Statement, find_statements
from lexicon.traits import KINDS, TRAITS
from training.attribution.labels import biographies, own_labels
from training.statements.texts import Text, coded, test_texts, tuning_texts

RESAMPLES = 2000
Pole = tuple[str, str]


class Pair(NamedTuple):
    """One sentence as it was coded and as it was read. Either may be missing."""

    name: str
    coded: Statement | None
    read: Statement | None


def poles(statement: Statement | None) -> set[Pole]:
    return {(one.trait, one.pole) for one in statement.facets} if statement else set()


def pairs_of(text: Text, read: Sequence[Statement]) -> list[Pair]:
    truth = {
        one["start"]: Statement(
            text.text[one["start"] : one["end"]],
            one["start"],
            one["kind"],
            tuple(Coding(f[:-1], "high" if f[-1] == "+" else "low") for f in one["facets"]),
        )
        for one in coded()[text.url]
    }
    found = {statement.offset: statement for statement in read}
    return [Pair(text.name, truth.get(offset), found.get(offset)) for offset in truth | found]


def descriptions(text: Text) -> list[Statement]:
    """The baseline: each sentence in which a marker is said or denied of the subject."""
    [mentions] = find_mentions([(text.text, Subject(text.name))])
    return [
        Statement(one.sentence, one.offset - one.start, "description", ())
        for one in mentions
        if one.about in ("subject", "denied")
    ]


def ratio(
    pairs: Sequence[Pair], part: Callable[[Pair], float], whole: Callable[[Pair], float]
) -> str:
    """With its 95% interval, from resampling people."""
    people, owner = np.unique([pair.name for pair in pairs], return_inverse=True)
    parts, wholes = (np.bincount(owner, [count(p) for p in pairs]) for count in (part, whole))
    draws = np.random.default_rng(0).integers(len(people), size=(RESAMPLES, len(people)))
    ratios = parts[draws].sum(1) / np.maximum(wholes[draws].sum(1), 1)
    low, high = np.percentile(ratios, [2.5, 97.5])
    return f"{parts.sum() / max(wholes.sum(), 1):.3f} ({low:.2f}-{high:.2f})"


def scores(pairs: Sequence[Pair], has: Callable[[Statement | None], bool] = bool) -> str:
    def both(pair: Pair) -> bool:
        return has(pair.coded) and has(pair.read)

    precision = ratio(pairs, both, lambda pair: has(pair.read))
    recall = ratio(pairs, both, lambda pair: has(pair.coded))
    f1 = ratio(pairs, both, lambda pair: (has(pair.coded) + has(pair.read)) / 2)
    return f"{sum(has(p.coded) for p in pairs):4} coded  P {precision}  R {recall}  F1 {f1}"


def show_corpus(corpus: str, texts: Sequence[Text]) -> list[Pair]:
    read = find_statements([(text.text, Subject(text.name)) for text in texts])
    pairs = [
        pair for text, found in zip(texts, read, strict=True) for pair in pairs_of(text, found)
    ]
    baseline = [pair for text in texts for pair in pairs_of(text, descriptions(text))]
    print(f"{corpus}, {len(texts)} texts")
    print(f"  statements    {scores(pairs)}\n  markers alone {scores(baseline)}")
    hits = [pair for pair in pairs if pair.coded and pair.read]
    commonest = Counter(pole for pair in hits for pole in poles(pair.coded)).most_common(1)[0][0]
    for title, is_right in {
        "a right trait and pole": lambda p: bool(poles(p.read) & poles(p.coded)),
        "the first one right": lambda p: (
            (p.read.facets[0].trait, p.read.facets[0].pole) in poles(p.coded)
        ),
        "always the commonest": lambda p: commonest in poles(p.coded),
        "a right facet and pole": lambda p: bool(set(p.read.facets) & set(p.coded.facets)),
        "the right kind": lambda p: p.read.kind == p.coded.kind,
    }.items():
        print(f"  of those rightly found, {title}: {ratio(hits, is_right, bool)}")
    return pairs


def show_denials() -> None:
    """The paragraphs of these real denials were never labelled for training."""
    denials = [label for label in own_labels("negations") if label.about == "denied"]
    names = sorted({label.name for label in denials})
    pages = [(biographies()[name], Subject(name)) for name in names]
    read = dict(zip(names, find_statements(pages), strict=True))
    outcomes: Counter[str] = Counter()
    for name, offset, _ in denials:
        words = biographies()[name][offset : offset + 40].split()[0].strip(".,;:!?\"”'’)")
        marker = default_lexicon().lookup(words)
        if marker is None:
            continue
        charged = (marker.trait, "high" if marker.loading > 0 else "low")
        around = [s for s in read[name] if s.offset <= offset < s.offset + len(s.sentence)]
        found = poles(around[0] if around else None)
        opposite = any(trait == marker.trait for trait, _ in found - {charged})
        outcomes[
            "the wrong pole" if charged in found else "the right pole" if opposite else "neither"
        ] += 1
        if charged in found:
            print(f"  wrong: {words}: {around[0].sentence} {around[0].facets}")
    print(f"{outcomes.total()} real denials: {dict(outcomes)}")


def main() -> None:
    texts = tuning_texts() if sys.argv[1:] == ["tuning"] else test_texts()
    pairs = [
        pair
        for corpus in ("bios", "lives")
        for pair in show_corpus(corpus, [text for text in texts if text.corpus == corpus])
    ]
    print("Both corpora: the share of each kind that is found, as whatever kind")
    for kind in KINDS:
        of_kind = [pair for pair in pairs if pair.coded and pair.coded.kind == kind]
        print(
            f"  {kind:12} {len(of_kind):4} coded  R {ratio(of_kind, lambda p: bool(p.read), bool)}"
        )
    print("Both corpora: sentences found with each pole")
    for pole in [(trait, pole) for trait in TRAITS for pole in ("high", "low")]:
        print(f"  {' '.join(pole):25}", scores(pairs, lambda one, pole=pole: pole in poles(one)))
    if sys.argv[1:] != ["tuning"]:
        show_denials()


if __name__ == "__main__":
    main()
