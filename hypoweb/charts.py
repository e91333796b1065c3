"""Draw Altair charts as SVG, with ARIA labels on the marks, and convert SVG to PDF or PNG.

The renderer is native code whose failures end its process, so it runs in a separate process.
"""

import html
import json
import re
import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from hypoweb import printing
from hypoweb.errors import HypowebError
from hypoweb.safety.apart import KeptApart

if TYPE_CHECKING:
    import altair as alt  # slow to import, and the renderer's process does not need it

INK, ACCENT, MUTED, GRID = "#1c212c", "#00694a", "#646b79", "#dde0e5"
FORMS = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}
LETTER_WIDTH = 0.53  # of an ordinary letter, as a share of the font's size
MOST_LABEL_CHARACTERS = 3100  # the longest hypothesis, with its number
NOT_DRAWN = (
    "This chart could not be drawn: the program that draws it stopped, or needed more memory or "
    "time than it is allowed. The numbers are not affected. Try again, or use the table or CSV."
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_renderer = KeptApart(seconds=60)


class NotDrawn(HypowebError):
    pass


def svg(chart: "alt.TopLevelMixin") -> str:
    """Return SVG that is safe in a page: text is escaped, and nothing is fetched.

    Raises `NotDrawn` if the renderer fails.
    """
    return _svg(_specification(chart))


def png(chart: "alt.TopLevelMixin") -> bytes:
    return converted(svg(chart), "png")


def converted(drawing: str, form: str) -> bytes:
    """Return an SVG picture as a file in one of `FORMS`. A PNG has 300 dots to the inch.

    Raises `NotDrawn` if the renderer fails, and `InputError` if no font has one of its letters.
    """
    return _draw(printing.convert, drawing, form)


def message(text: str, width: int) -> str:
    """Return an SVG picture of a text, to show in place of a chart. It needs no renderer."""
    lines = wrap(text, int((width - 24) / (13 * LETTER_WIDTH)))
    height = 18 * len(lines) + 24
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="{INK}">'
        f'<rect width="100%" height="100%" fill="#fdf3e0"/>{text_lines(lines, "12", 25, 18)}</svg>'
    )


def text_lines(lines: Sequence[str], x: str, first_y: int, spacing: int) -> str:
    return "".join(
        f'<text x="{x}" y="{first_y + n * spacing}">{html.escape(drawable(line))}</text>'
        for n, line in enumerate(lines)
    )


def drawable(text: str) -> str:
    """Replace each control character that SVG cannot hold with a space."""
    return _NOT_IN_XML.sub(" ", text)


def wrap(label: str, letters: int) -> list[str]:
    """Split a label into lines that are at most as wide as that many ordinary letters.

    A label is wrapped and not cut, since labels often differ only in their last words.
    """
    if len(label) > MOST_LABEL_CHARACTERS:
        label = label[:MOST_LABEL_CHARACTERS] + "…"
    for count in range(letters, 0, -1):
        lines = textwrap.wrap(drawable(label), count)
        if all(width_in_letters(line) <= letters for line in lines):
            break
    return lines or [""]


def width_in_letters(text: str) -> float:
    """Estimate a text's width. It is rather too wide, since the reader's fonts are not known."""
    return sum(map(_width_of, text))


@lru_cache(maxsize=4096)
def _width_of(character: str) -> float:
    if character in "MW@%—" or unicodedata.east_asian_width(character) in "WF":
        return 2
    if character in "mw" or character.isupper():
        return 1.55
    if character in " .,:;'!()fijlrt":
        return 0.65
    return 1.1 if character.isascii() else 1.25


@lru_cache(maxsize=64)
def _svg(specification: str) -> str:
    return _draw(printing.render, specification).decode()


def _draw(function: Callable[..., bytes], *arguments: str) -> bytes:
    try:
        return _renderer(function, *arguments, refusal=NotDrawn(NOT_DRAWN))
    # The renderer refused, for example because the picture is too large.
    except ValueError as error:
        raise NotDrawn(NOT_DRAWN) from error


def _specification(chart: "alt.TopLevelMixin") -> str:
    from altair.utils import update_nested

    text = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "titleColor": INK}
    look = {"background": "white", "axis": text, "legend": text, "view": {"stroke": None}}
    specification = chart.to_dict(validate=False)  # `chart.configure` would copy every layer.
    specification["config"] = update_nested(specification.get("config", {}), look)
    return json.dumps(_all_drawable(specification))


def _all_drawable(part: Any) -> Any:
    if isinstance(part, dict):
        return {_all_drawable(key): _all_drawable(value) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_all_drawable(value) for value in part]
    return drawable(part) if isinstance(part, str) else part
