"""Altair charts as SVG, whose marks carry ARIA labels, and as PNG. Nothing here needs Django.

Altair is slow to import and the first chart slow to draw, so import this where it is used.
"""

import json
from functools import lru_cache

import altair as alt
import vl_convert

INK, ACCENT, MUTED = "#1c212c", "#00694a", "#646b79"


def svg(chart: alt.TopLevelMixin) -> str:
    """Safe to put in a page: text is escaped, and no address is fetched."""
    return _svg(_specification(chart))


def png(chart: alt.TopLevelMixin) -> bytes:
    return vl_convert.vegalite_to_png(_specification(chart), scale=2, allowed_base_urls=[])


@lru_cache(maxsize=64)
def _svg(specification: str) -> str:
    return vl_convert.vegalite_to_svg(specification, allowed_base_urls=[])


def _specification(chart: alt.TopLevelMixin) -> str:
    text = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "titleColor": INK}
    styled = chart.configure(background="white", axis=text, legend=text, view={"stroke": None})
    return json.dumps(styled.to_dict(validate=False))
