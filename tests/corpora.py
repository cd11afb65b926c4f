"""Small corpora whose right answers are plain from how they are made."""

import json
import random
import re
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "data"

_LIFE = [
    "{Name} was born in a small town in {year} and grew up near the river.",
    "{He} went to school there, and in {year} {he} moved to the capital with {his} family.",
    "In {year} {he} began the work for which {he} is remembered.",
    "{He} married in {year}, and the couple bought a house beside the harbour.",
    "{His} letters from {year} were printed long afterwards by a local society.",
    "{He} travelled abroad in {year} and came home the following spring.",
    "{Name} retired in {year} and spent {his} last years in the country.",
]
_OUTGOING = [
    "In {year} friends described {him} as talkative, sociable and bold.",
    "{He} hosted parties in {year} and gave speeches to cheering crowds.",
    "By {year} {Name} was known to be an energetic and outspoken {man}.",
]
_RESERVED = [
    "In {year} friends described {him} as shy, quiet and reserved.",
    "{He} lived alone in {year} and preferred solitude, gardening and privacy.",
    "By {year} {Name} was known to be a timid and withdrawn {man}.",
]
_MALE = {"He": "He", "he": "he", "His": "His", "his": "his", "him": "him", "man": "man"}
_FEMALE = {"He": "She", "he": "she", "His": "Her", "his": "her", "him": "her", "man": "woman"}


def told_of(name, text, female=False):
    words = _FEMALE | {"himself": "herself"} if female else _MALE | {"himself": "himself"}
    return text.format(**words, Name=name)


def life(name, *extra, seed=0, female=False):
    """A bland biography of about 170 words, with any extra sentences at its end."""
    draw = random.Random(seed)
    words = (_FEMALE if female else _MALE) | {"Name": name}
    sentences = [
        one.format(**words, year=draw.randrange(1800, 1900)) for one in [*_LIFE * 2, *extra]
    ]
    return "\n\n".join(sentences)


def placeholder(number):
    return "Subject " + re.sub(r"\d", lambda digit: "bcdfghjklm"[int(digit[0])], f"A{number:03}")


def write_planted(folder, people=40, first=0):
    """Biographies whose extraversion is in their text, and whose intellect is a coin toss."""
    draw = random.Random(first)
    texts, labels = folder / f"planted{first}.jsonl", folder / f"labels{first}.csv"
    rows, lines = [], ["name,extraversion,intellect,occupation"]
    for number in range(first, first + people):
        outgoing, name = number % 2 == 0, placeholder(number)
        told = draw.sample(_OUTGOING if outgoing else _RESERVED, 2)
        rows.append({"name": name, "text": life(name, *told, seed=number, female=number % 3 == 0)})
        lines.append(
            f"{name},{'high' if outgoing else 'low'},{draw.choice('yn')},{draw.choice('ab')}"
        )
    write_texts(texts, rows)
    labels.write_text("\n".join(lines))
    return texts, labels


def write_texts(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
