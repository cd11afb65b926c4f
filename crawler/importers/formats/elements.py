"""Stream the elements of an XML file, in bounded memory whatever the file holds."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple
from xml.parsers import expat

from crawler.errors import UserError

MAX_DEPTH = 200
MAX_ELEMENT_BYTES = 20_000_000

_CHUNK_BYTES = 2**18


class Element(NamedTuple):
    #: The tags from the root down to its own, without their namespaces' prefixes.
    tags: tuple[str, ...]
    attributes: dict[str, str]
    #: The text of an element that has no children.
    text: str


def read_elements(stream: IO[bytes], path: Path) -> Iterator[Element]:
    """Each element as it ends, so children come before their parent."""
    ended: list[Element] = []
    above: list[tuple[tuple[str, ...], dict[str, str]]] = [((), {})]
    text: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(above) > MAX_DEPTH:
            raise UserError(f"{path} nests its XML over {MAX_DEPTH} deep. Export it again.")
        above.append(((*above[-1][0], tag.rpartition(":")[2]), attributes))
        text.clear()

    def end(tag: str) -> None:
        ended.append(Element(*above.pop(), "".join(text)))
        text.clear()

    def refuse(*declaration: object) -> None:
        raise UserError(f"{path} declares XML entities, which are not read. Export it again.")

    parser = expat.ParserCreate(intern=None)
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse
    pending = 0
    while True:
        chunk = stream.read(_CHUNK_BYTES)
        try:
            parser.Parse(chunk, not chunk)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise UserError(f"{path} is damaged or cut short ({error}). Get a new copy.") from None
        pending = 0 if ended else pending + len(chunk)
        if pending > MAX_ELEMENT_BYTES:
            raise UserError(f"{path} has an XML element of over {MAX_ELEMENT_BYTES:,} bytes.")
        yield from ended
        ended.clear()
        if not chunk:
            return
