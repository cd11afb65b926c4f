import pytest

from lexicon.masking import MaskedText
from lexicon.mentions import Subject


def masked(text, *subject):
    page = MaskedText(text, Subject(*subject))
    return " ".join(page.words(0, len(text)))


def test_another_name_and_gender_give_the_same_words():
    his = "Sir Isaac Newton was a shy man. His motherly sister-in-law scolded him, and she left."
    hers = "Dame Ethel Smyth was a shy woman. Her fatherly brother-in-law scolded her, and he left."
    assert masked(his, "Isaac Newton") == masked(hers, "Ethel Smyth")
    assert masked(his, "Isaac Newton") == (
        "<subject> was a shy person . his parental sibling-in-law scolded his , and she left ."
    )


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("Queen Victoria", "The Queen wept.", "the <subject> wept ."),
        ("Queen Victoria", "The Queen of Spain wept.", "the <other> wept ."),
        ("Queen Victoria", "The King wept.", "the monarch wept ."),
        ("Duke of Wellington", "The Duke of Wellington rode.", "the <subject> rode ."),
        ("Duke of Wellington", "So the Duke of York rode.", "so the <other> rode ."),
        ("Duke of Wellington", "The Duchess of Wellington rode.", "the <relative> rode ."),
    ],
)
def test_a_title_names_the_subject_only_if_it_is_theirs(name, text, words):
    assert masked(text, name) == words


@pytest.mark.parametrize(
    ("text", "antecedent"),
    [
        ("Henslow taught botany. He walked far. In Cambridge he was loved. He was kind.", 0),
        ("Henslow taught botany. Darwin listened. He was kind.", 1),
        ("Henslow taught botany. He walked far.\n\nHe was kind.", 0),
        ("Henslow taught Darwin botany. He walked far.\n\nHe was kind.", None),
        ("He went to Cambridge. Henslow taught botany there.\n\nHe was kind.", None),
    ],
)
def test_a_pronoun_is_followed_across_sentences_and_paragraphs(text, antecedent):
    page = MaskedText(text, Subject("Charles Darwin"))
    assert page.antecedent(len(page.spans) - 1) == antecedent
