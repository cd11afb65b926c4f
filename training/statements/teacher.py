"""The teacher: a large encoder that learns the labels, and then codes far more text."""

import random
import re
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

from lexicon.masking import GAP, NUMBER, OTHER, RELATIVE, SUBJECT, vocabulary
from lexicon.wordlists import word_list, word_pairs
from training.statements.examples import COLUMNS, Example
from training.statements.fit import DEVICE, Inputs, padded

_READABLE = {SUBJECT: "John", RELATIVE: "Peter", OTHER: "X", NUMBER: "12", GAP: "...", "i": "I"}
_OTHER_PRONOUNS = {"he": "she", "his": "her", "himself": "herself"}
_OWN_PRONOUNS = {other: own for own, other in _OTHER_PRONOUNS.items()}


def _readable(words: list[str]) -> str:
    text = " ".join(_READABLE.get(word, word) for word in words)
    text = re.sub(r" (?=[.,;:!?)]|'\w)|(?<=\() ", "", text)
    return text[:1].upper() + text[1:]


class Teacher(nn.Module):
    def __init__(self, pretrained: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(pretrained)
        self.bert = AutoModel.from_pretrained(pretrained, add_pooling_layer=False).float()
        self.head = nn.Linear(self.bert.config.hidden_size, len(COLUMNS))
        nn.init.constant_(self.head.bias, -2.5)

    def inputs(self, examples: Sequence[Example]) -> Inputs:
        sentences = [_readable(example.sentence) for example in examples]
        contexts = [_readable(example.wide_context) for example in examples]
        return self.tokenizer(contexts, sentences, truncation=True, max_length=256).input_ids

    def forward(self, inputs: Inputs) -> Tensor:
        tokens = padded(inputs, self.tokenizer.pad_token_id)
        states = self.bert(tokens, tokens != self.tokenizer.pad_token_id).last_hidden_state
        return self.head(states[:, 0])

    def parameter_groups(self, rate: float) -> list[dict]:
        return [
            {"params": self.bert.parameters(), "lr": rate},
            {"params": self.head.parameters(), "lr": 20 * rate},
        ]


def of_someone_else(example: Example) -> Example:
    """The same, with the subject and the others in each other's places."""
    stand_in = random.choice([OTHER, OTHER, RELATIVE])
    swaps = {SUBJECT: stand_in, OTHER: SUBJECT if random.random() < 0.3 else OTHER}
    swaps[RELATIVE] = SUBJECT
    if SUBJECT not in example.sentence + example.context or random.random() < 0.3:
        swaps |= _OTHER_PRONOUNS | _OWN_PRONOUNS
    return Example(*([swaps.get(word, word) for word in words] for words in example[:3]))


def clause(example: Example) -> Example:
    """A part of the sentence by itself, as short as what people type to try the product."""
    words = example.sentence
    cuts = [place for place, word in enumerate(words) if word in (",", ";", "and", "but", "that")]
    starts = [0] + [cut + 1 for cut in cuts if words[cut + 1 : cut + 2] in (["he"], [SUBJECT])]
    start = random.choice(starts)
    end = random.choice([cut for cut in cuts if cut > start + 2] or [len(words) - 1])
    return Example([*words[start:end], "."], [], [])


@torch.no_grad()
def reworded(examples: Sequence[Example], pretrained: str) -> Iterator[Example]:
    """Each with about a quarter of its words drawn anew by a masked language model."""
    tokenizer = AutoTokenizer.from_pretrained(pretrained)
    model = AutoModelForMaskedLM.from_pretrained(pretrained, dtype=torch.bfloat16).to(DEVICE)
    free = vocabulary().never_names.difference(
        word_pairs("neutral"), word_pairs("subject_pronouns"), word_list("openers")
    )
    # A byte-level vocabulary writes the space before a word as "Ġ".
    ids = {key[1:]: n for key, n in tokenizer.get_vocab().items() if re.fullmatch("Ġ[a-z]+", key)}
    words = sorted(free & ids.keys())
    columns = torch.tensor([ids[word] for word in words], device=DEVICE)

    def hide(word: str) -> str:
        is_hidden = (
            word in free and word.isalpha() and random.random() < 0.2 + 0.1 * (len(word) > 4)
        )
        return tokenizer_mask if is_hidden else word

    tokenizer_mask = tokenizer.mask_token
    short = sorted((e for e in examples if len(e.sentence) < 80), key=lambda e: len(e.sentence))
    for start in range(0, len(short), 1024):
        batch = short[start : start + 1024]
        gapped = [[hide(word) for word in example.sentence] for example in batch]
        tokens = padded(tokenizer(list(map(_readable, gapped))).input_ids, tokenizer.pad_token_id)
        states = model.base_model(tokens, tokens != tokenizer.pad_token_id).last_hidden_state
        logits = model.lm_head(states[tokens == tokenizer.mask_token_id])[:, columns].float()
        best = logits.topk(20)
        choices = torch.multinomial((best.values / 1.5).softmax(1), 1)
        drawn = iter(best.indices.gather(1, choices).flatten().tolist())
        for example, sentence in zip(batch, gapped, strict=True):
            filled = [words[next(drawn)] if word == tokenizer_mask else word for word in sentence]
            yield Example(filled, example.context, example.wide_context)
