"""Choose the words that the models know, and give each a starting vector."""

import re
from collections import Counter
from collections.abc import Iterable

import torch
from transformers import AutoModel, AutoTokenizer

from lexicon.attribution import PLACEHOLDERS
from lexicon.markers import default_lexicon
from lexicon.wordlists import word_list, word_pairs

COMMON_WORDS = 19_000
_MARKS = [*".,;:!?\"'()-/&$%", "...", "'s", "'t", "'m", "'re", "'ve", "'d", "'ll", "i"]

#: Each placeholder starts as the mean of these words.
_LIKE = {
    "<pad>": "[PAD]",
    "<start>": "[CLS]",
    "<end>": "[SEP]",
    "<gap>": "…",
    "<subject>": "he john smith",
    "<relative>": "thomas mary senior",
    "<other>": "robert wilson london jones paris",
    "<number>": "1950 12 1984 three",
    "<adjective>": "arrogant gentle eccentric stubborn cheerful",
    "<noun>": "arrogance kindness courage humor",
    "<adverb>": "patiently fiercely carefully",
    "<-ly>": "oddly strongly openly",
    "<-ing>": "mocking shaping carrying",
    "<-ed>": "mocked shaped carried",
    "<-s>": "critics habits tools",
    "<->": "peculiar scholar device manner",
}


def choose_words(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """The vocabulary, and those of its words that are often names."""
    lower: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for text in texts:
        lower.update(re.findall(r"(?<![\w'’-])[a-z]+(?:-[a-z]+)*(?![\w-])", text))
        inside.update(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", text))
    markers = {
        form
        for form, marker in default_lexicon().forms.items()
        if form == marker.word or lower[form]
    }
    needed = {*word_pairs("neutral").values(), *word_list("degrees"), *word_list("openers")}
    needed |= word_pairs("subject_pronouns").keys() | {"demeanor", "demeanour", "disposition"}
    common = {word for word, _ in lower.most_common(COMMON_WORDS)}
    words = sorted((common | markers | needed) - set(_MARKS))
    also_names = [word for word in words if inside[word.title()] > lower[word]]
    return [*PLACEHOLDERS, *_MARKS, *words], also_names


@torch.no_grad()
def starting_vectors(words: list[str], pretrained: str) -> torch.Tensor:
    """The encoder's own vector for a word that is one piece to it.

    A word of several pieces gets what a regression predicts from the encoder's reading of it,
    so that the product needs no subword tokeniser and every word costs one position.
    """
    tokenizer, model = (
        AutoTokenizer.from_pretrained(pretrained),
        AutoModel.from_pretrained(pretrained),
    )
    table = model.embeddings.word_embeddings.weight
    pieces = tokenizer(
        [_LIKE.get(word, word) for word in words], add_special_tokens=False
    ).input_ids
    vectors = torch.stack([table[ids].mean(0) for ids in pieces])

    readings = []
    for start in range(0, len(words), 512):
        batch = tokenizer(words[start : start + 512], padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = model(**batch).last_hidden_state.float()
        readings.append((states * batch.attention_mask[..., None]).sum(1))
    X = torch.nn.functional.normalize(torch.cat(readings))
    X = torch.cat([X, torch.ones(len(X), 1)], 1)
    whole = torch.tensor([len(ids) == 1 for ids in pieces])
    split = ~whole & torch.tensor([word[0].isalpha() for word in words])
    gram = X[whole].T @ X[whole] + 0.3 * torch.eye(X.shape[1])
    predicted = X[split] @ torch.linalg.solve(gram, X[whole].T @ vectors[whole])
    mixed = 0.7 * predicted + 0.3 * vectors[split]
    vectors[split] = mixed * (vectors[whole].norm(dim=1).mean() / mixed.norm(dim=1, keepdim=True))
    return vectors
