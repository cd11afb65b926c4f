"""Measure the shipped model on the held-out people: ``python -m training.attribution.evaluate``."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from lexicon.attribution import find_mentions
from lexicon.markers import default_lexicon
from lexicon.matching import Matcher
from lexicon.mentions import ABOUT, Subject
from training.attribution.labels import Label, biographies, is_held_out, own_labels, shared_labels

RESAMPLES = 2000


def show(title: str, labels: Sequence[Label], measure: Callable[[np.ndarray], float]) -> None:
    """Print a figure with its 95% interval. People are resampled, since mentions cluster."""
    people, owner = np.unique([label.name for label in labels], return_inverse=True)
    shares = np.full(len(people), 1 / len(people))
    draws = np.random.default_rng(0).multinomial(len(people), shares, RESAMPLES)
    low, high = np.percentile([measure(draw[owner]) for draw in draws], [2.5, 97.5])
    print(f"  {title:34} {measure(np.ones(len(labels))):.3f} ({low:.3f} to {high:.3f})")


def show_share(title: str, labels: Sequence[Label], hits: Sequence[bool]) -> None:
    show(title, labels, lambda weights: np.average(hits, weights=weights))


def show_scores(labels: Sequence[Label], answers: Sequence[str], base: np.ndarray) -> None:
    truth = np.array([label.about == "subject" for label in labels]) * base
    said = np.array([answer == "subject" for answer in answers])
    show("precision", labels, lambda w: w @ (truth * said) / (w @ (base * said)))
    show("recall", labels, lambda w: w @ (truth * said) / (w @ truth))
    show("F1", labels, lambda w: 2 * w @ (truth * said) / (w @ (truth + base * said)))
    show("F1 of counting every match", labels, lambda w: 2 * w @ truth / (w @ (truth + base)))


def natural_weights(labels: Sequence[Label]) -> np.ndarray:
    """The shared sample drew each occurrence with a weight of 1/√frequency. This undoes that."""
    matcher, texts = Matcher(default_lexicon().published()), biographies()
    frequency = Counter(
        match.marker.word for text in texts.values() for match in matcher.find(text)
    )
    matches = [matcher.find(texts[name][offset : offset + 30])[0] for name, offset, _ in labels]
    return np.sqrt([frequency[match.marker.word] for match in matches])


def main() -> None:
    texts = {name: text for name, text in biographies().items() if is_held_out(name)}
    # The held-out people have too few negations, so some come from others outside training.
    names = sorted(texts.keys() | {label.name for label in own_labels("negations")})
    pages = find_mentions([(biographies()[name], Subject(name)) for name in names])
    found = {(n, m.offset): m for n, page in zip(names, pages, strict=True) for m in page}

    def answers(labels: Sequence[Label]) -> list[str]:
        return [found[label[:2]].about if label[:2] in found else "unrelated" for label in labels]

    labels = [label for label in shared_labels() if label.name in texts]
    print(f"`subject` on {len(labels)} shared labels of held-out people")
    show_scores(labels, answers(labels), np.ones(len(labels)))
    print("The same, weighted to natural frequencies")
    show_scores(labels, answers(labels), natural_weights(labels))
    pairs = Counter(zip((label.about for label in labels), answers(labels), strict=True))
    for truth in ABOUT:
        print(f"  {truth:13}", *(f"{pairs[truth, answer]:4}" for answer in ABOUT))

    labels = [label for label in own_labels("negations") if label.about == "denied"]
    held_out = [label for label in labels if label.name in texts]
    print(f"{len(labels)} real negations, {len(held_out)} of them of held-out people")
    show_share("denied, held-out people", held_out, [a == "denied" for a in answers(held_out)])
    show_share("denied", labels, [answer == "denied" for answer in answers(labels)])
    show_share(
        "not taken as said of the subject", labels, [a != "subject" for a in answers(labels)]
    )
    labels = [x for x in own_labels("negations") if answers([x]) == ["denied"]]
    show_share(
        f"precision of {len(labels)} `denied`", labels, [x.about == "denied" for x in labels]
    )

    described = {
        place: default_lexicon()[mention.marker].tier
        for place, mention in found.items()
        if mention.about == "subject" and place[0] in texts
    }
    labels = [label for label in own_labels("fresh") if described.get(label[:2]) == "derived"]
    print(f"{len(labels)} descriptions found with the derived tier")
    show_share("precision", labels, [label.about == "subject" for label in labels])
    for tiers in (["published"], ["published", "derived"]):
        counts = Counter(name for (name, _), tier in described.items() if tier in tiers)
        everyone = [Label(name, 0, "") for name in texts]
        median = np.median([counts[name] for name in texts])
        print(f"{' and '.join(tiers)}: {counts.total()} descriptions, median {median:g}")
        show_share("people with five or more", everyone, [counts[name] >= 5 for name in texts])


if __name__ == "__main__":
    main()
