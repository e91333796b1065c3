"""The headings and paragraphs of an element tree, for JATS and HTML alike."""

from collections.abc import Callable, Collection

from lxml.etree import _Element

from hypoweb.papers.reading.outline import Block
from hypoweb.papers.reading.words import clean

_BREAKS = {"br", "break"}


def text_of(element: _Element | None, skip: Collection[str] = ()) -> str:
    if element is None:
        return ""
    found = blocks_of(element, paragraphs=(), skip=lambda child: child.tag in skip)
    return " ".join(block.text for block in found)


def blocks_of(
    root: _Element,
    *,
    paragraphs: Collection[str],
    skip: Callable[[_Element], bool],
    level: Callable[[_Element], int] = lambda element: 0,
) -> list[Block]:
    """Walk the tree. Tags in `paragraphs` begin and end one; `level` ranks the headings."""
    blocks: list[Block] = []
    pieces: list[str] = []

    def close(rank: int = 0) -> None:
        if text := clean("".join(pieces)):
            blocks.append(Block(text, rank))
        pieces.clear()

    def walk(element: _Element, in_heading: bool) -> None:
        rank = 0 if in_heading else level(element)
        apart = rank or (element.tag in paragraphs and not in_heading)
        if apart:
            close()
        if element.tag in _BREAKS:
            pieces.append(" ")
        # Without a mark, 4.1 with the footnote 2 would read as 4.12.
        if element.tag == "sup" and "".join(element.itertext()).strip(" -−–")[:1].isdigit():
            pieces.append("^")
        pieces.append(element.text or "")
        for child in element:
            if isinstance(child.tag, str) and not skip(child):
                walk(child, in_heading or rank > 0)
            pieces.append(child.tail or "")
        if apart:
            close(rank)

    walk(root, in_heading=False)
    close()
    return blocks


def table_notes(count: int) -> tuple[str, ...]:
    tables = "1 table" if count == 1 else f"{count} tables"
    return (f"The cells of {tables} are not part of the text.",) if count else ()
