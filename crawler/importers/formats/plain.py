"""Read plain text and Markdown."""

import re
from pathlib import Path

from crawler.cleaning import Block, typed_blocks
from crawler.corpus.pages import Page
from crawler.files.opening import read_text
from crawler.importers.formats.book import book_page, book_tree, check_length

MAX_MARKDOWN_CHARACTERS = 5_000_000

# Between two rules, only lines like "title: A Life" and what is listed under them are metadata.
_FRONT_MATTER = re.compile(
    r"\A---\n\n*+(?:#.*\n)*+[\w -]{1,30}:.*\n"
    r"(?:(?:[\w -]{1,30}:.*|[ \t#].*|- .*)?\n)*+(?:---|\.\.\.)\n"
)
_FOOTNOTE = re.compile(r"^\[\^[^\[\]\n]+\]:.*(?:\n+(?: {4}|\t).*)*|\^\[[^\[\]]*\]", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:[^<]|<(?!!--))*?-->")
# CommonMark reads no Markdown in the lines that follow a tag, up to a blank one.
_WRAPPER = re.compile(
    r"^ {0,3}(?:</?(?:div|section|article|center|details|blockquote|figure)\b[^<>]*>)+",
    re.MULTILINE | re.IGNORECASE,
)
# A rule under a paragraph would make a heading of it.
_RULE_UNDER_PROSE = re.compile(r"""(?<=[.!?"”])\n(?=---+ *$)""", re.MULTILINE)


def read_plain(path: Path) -> Page:
    text = read_text(path)
    check_length(path, text.count("\n"))
    return book_page(path, typed_blocks(text))


def read_markdown(path: Path) -> Page:
    from markdown_it import MarkdownIt

    from crawler.extraction.layout import Layout
    from crawler.extraction.styles import styles_of

    source = read_text(path, MAX_MARKDOWN_CHARACTERS).replace("\0", "")
    check_length(path, source.count("\n"))
    source = _FOOTNOTE.sub("", _COMMENT.sub("", _FRONT_MATTER.sub("", source)))
    source = _WRAPPER.sub("\n\\g<0>\n\n", _RULE_UNDER_PROSE.sub("\n\n", source))
    # In a biography an indented paragraph is a quotation, and not code.
    markdown = MarkdownIt(options_update={"breaks": True}).disable("code")
    tree = book_tree(path, markdown.enable(["table", "strikethrough"]).render(source))
    for table in list(tree.iter("table")):
        if table.find("thead") is not None:
            table.clear(keep_tail=True)
    texts = Layout(tree, styles_of(tree)).texts
    return book_page(path, (Block(one.text, one.level) for one in texts))
