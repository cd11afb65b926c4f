import pytest

from profiler.study.corpus.tokens import tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I can’t, won't!", "i can't , won't !"),
        ("great:-) ;P >:( <3 ^_^ >.<", "great :-) ;p >:( <3 ^_^ >.<"),
        ("(see this): yes", "( see this ) : yes"),
        ("#Friday with @Some_One.", "#friday with @some_one ."),
        ("at https://example.org/a?b=1, or www.example.org.", "at <url> , or <url> ."),
        ("write to name@example.org!", "write to <email> !"),
        ("so..good… really.....", "so ... good ... really ..."),
        ("well-read in the U.S. at 10:30 for $3.50", "well-read in the u.s. at 10:30 for $ 3.50"),
        ("you &amp; me &lt;3", "you & me <3"),
        ("yes👍🏽👍🏽🇫🇷👨‍👩‍👧", "yes 👍🏽 👍🏽 🇫🇷 👨‍👩‍👧"),
        ("❤️❤", "❤ ❤"),
        ("Cafe\u0301 CAFÉ", "café café"),
        ("हिन्दी 中文", "हिन्दी 中 文"),
        ("bell\x07\x00 soft\u00adly", "bell softly"),
    ],
)
def test_social_text_is_split_as_a_reader_would(text, tokens):
    assert tokenize(text) == tokens.split(" ")


@pytest.mark.parametrize("unit", ["a.", "a@", "_", "www.,", "<3", "a-", "1,"])
def test_a_long_stretch_without_spaces_is_tokenized(unit):
    assert tokenize(unit * 50_000 + "x")
