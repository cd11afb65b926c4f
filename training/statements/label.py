"""Label more texts with your own language model: ``python -m training.statements.label``.

It uses the prompt and the $PROFILER_LLM_* settings of ``--reader llm``. Each text is added to the
labels as soon as it is read whole, and one that they already have is passed over, so a run resumes.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from crawler.files.tables import read_table
from lexicon.mentions import Subject
from lexicon.passages import masked_passages
from lexicon.prompt import AnswerError
from profiler import LanguageModel, UserError
from profiler.progress import counted, say
from training.statements.examples import LABELS
from training.statements.texts import Text, training_texts


def label(texts: Sequence[Text], model: LanguageModel) -> Iterator[dict]:
    """A line of the labels for each text of which every passage got a usable answer."""
    plans = {text.url: masked_passages(text.text, Subject(text.name)) for text in texts}
    holders = defaultdict(set)
    for url, plan in plans.items():
        for passage in plan:
            holders[passage.text].add(url)
    distinct = {passage.text: passage for plan in plans.values() for passage in plan}
    answers = {}
    for sent, outcome in model.outcomes(list(distinct.values())):
        if isinstance(outcome, AnswerError):
            say(f"{', '.join(sorted(holders[sent]))}: an answer {outcome}.")
            continue
        answers[sent] = outcome
        for url in sorted(holders[sent]):
            if all(passage.text in answers for passage in plans[url]):
                codes = {
                    start: answers[passage.text].get(number)
                    for passage in plans[url]
                    for number, (start, _) in enumerate(passage.spans, 1)
                }
                yield {
                    "url": url,
                    "statements": {start: str(code) for start, code in codes.items() if code},
                    "others": [start for start, code in codes.items() if not code],
                }


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, help="a table of name, url and text to label instead")
    parser.add_argument("--out", type=Path, default=LABELS, help="the labels to add to")
    parser.add_argument("--limit", type=int, help="the most texts to label")
    options = parser.parse_args(arguments)
    model = LanguageModel()
    if options.texts:
        rows = read_table(options.texts, ["name", "url", "text"])
        texts = [Text("own", row["name"], row["url"], row["text"]) for row in rows]
        if len({text.url for text in texts} - {""}) < len(texts):
            raise UserError(f"{options.texts}: labels are kept by url, so each text needs its own.")
    else:
        texts = training_texts()
    with options.out.open("a+", encoding="utf-8") as labels:
        labels.seek(0)
        done = {json.loads(line)["url"] for line in labels}
        texts = [one for one in texts if one.url not in done and one.text.strip()][: options.limit]
        added = 0
        for row in label(texts, model):
            print(json.dumps(row, separators=(",", ":")), file=labels, flush=True)
            added += 1
    say(f"Added {counted(added, 'text')} to {options.out}.")
    if added < len(texts):
        raise UserError(f"{counted(len(texts) - added, 'text')} got no labels. Run again to retry.")


if __name__ == "__main__":
    try:
        main()
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
