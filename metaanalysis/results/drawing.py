"""Draws forest and funnel plots.

Marks and channels are Vega-Lite's own dictionaries. Altair copies a layer several times, and with
its classes for them, that takes longer than drawing the plot.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import altair as alt
import numpy as np

from hypoweb import charts
from hypoweb.statistics import Interval
from metaanalysis.method.measures import is_comparison
from metaanalysis.method.pooling.analysis import Z
from metaanalysis.results import forest_layout
from metaanalysis.results.axes import effect_axis
from metaanalysis.results.forest import ForestLine
from metaanalysis.results.forest_layout import FONT_SIZE, NARROW, TEXT_HEIGHT, WIDE

Channel = dict[str, Any]

_STYLES: dict[str, dict[str, Any]] = {
    "": {"color": charts.INK, "fontSize": FONT_SIZE},
    "bold": {"color": charts.INK, "fontSize": FONT_SIZE, "fontWeight": "bold"},
    "note": {"color": charts.MUTED, "fontSize": FONT_SIZE - 1},
}
_UNSCALED = {"type": "quantitative", "scale": None}
_SHAPE = {"field": "shape", "type": "nominal", "scale": None}


def forest(
    lines: Sequence[ForestLine],
    measure: str,
    *,
    ends: Interval,
    pooled: float,
    narrow: bool,
    headers: Sequence[str] = (),
    sides: tuple[str, str] | None = None,
) -> alt.TopLevelMixin:
    """An interval that passes `ends` is cut there with an arrowhead, and is whole in figures.

    Names and figures stand beside the marks or, if it is `narrow`, above them. `headers` name the
    first column and each line's cells, and `sides` say what lies on either side of no effect.
    """
    page = (forest_layout.stacked if narrow else forest_layout.beside)(lines, measure, headers)
    width, y = page.width, _pixels("y")

    def axis(field: str) -> Channel:
        return effect_axis(field, measure, ends, width, grid=False)

    def upright(at: float, **style: Any) -> alt.Chart:
        values = [{"effect": at, "y": top, "bottom": bottom} for top, bottom in page.bands]
        return _layer(values, "rule", style, x=axis("effect"), y=y, y2={"field": "bottom"})

    if sides:
        zero = round(width * -ends[0] / (ends[1] - ends[0]))
        places = (
            ((0, "left"), (width, "right")) if narrow else ((zero - 6, "right"), (zero + 6, "left"))
        )
        for text, (x, align) in zip((f"← {sides[0]}", f"{sides[1]} →"), places, strict=True):
            page.write([text], x, page.height + 42, align)
    squares, diamonds = _marks(lines, page.middles)
    line = {"color": charts.MUTED, "strokeWidth": 1.5}
    solid = {"filled": True, "opacity": 1}
    square, size = solid | {"color": charts.ACCENT}, {"field": "size", **_UNSCALED}
    diamond = {"color": charts.INK, "stroke": charts.INK, "strokeJoin": "round", "opacity": 1}
    arrowhead = solid | {"size": 60, "color": charts.MUTED}
    shaped = {"x": axis("effect"), "y": y, "shape": _SHAPE}
    layers = [
        *([upright(0, color=charts.INK)] if is_comparison(measure) else []),
        upright(pooled, color=charts.ACCENT, strokeDash=[4, 3]),
        _layer(squares, "rule", line, x=axis("low"), x2={"field": "high"}, y=y),
        _layer(squares, "point", square, size=size, **shaped),
        _layer(
            diamonds,
            "area",
            diamond,
            x=axis("effect"),
            y=y | {"stack": None},
            y2={"field": "bottom"},
            detail={"field": "row", "type": "nominal"},
        ),
        _layer(_arrowheads(lines, page.middles, ends), "point", arrowhead, **shaped),
        *_words(page),
    ]
    if len(lines) <= 25:
        return alt.LayerChart(layer=layers, width=width, height=page.height)
    # A long plot has a second axis, so that it can be read from its top.
    inset = page.rules[0] if page.rules and not narrow else -4
    above = effect_axis("effect", measure, ends, width, orient="top", offset=-inset, grid=False)
    top = _layer([{"effect": ends[0]}], "rule", {"opacity": 0}, x=above)
    both, apart = [alt.LayerChart(layer=layers), top], {"axis": {"x": "independent"}}
    return alt.LayerChart(layer=both, resolve=apart, width=width, height=page.height)


def _marks(
    lines: Sequence[ForestLine], middles: Sequence[int]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The studies' squares with their intervals, and the corners of the pooled diamonds."""
    squares, diamonds = list[dict[str, Any]](), list[dict[str, Any]]()
    heaviest = max((line.weight or 0 for line in lines), default=0) or 1
    for n, (line, y) in enumerate(zip(lines, middles, strict=True)):
        low, high = line.ci or (None, None)
        if line.weight is None and line.ci:
            diamonds += [
                {"row": n, "effect": effect, "y": y - half, "bottom": y + half}
                for effect, half in ((low, 0), (line.effect, 6), (high, 0))
            ]
        elif line.effect is not None or line.ci:
            size = 130 if line.weight is None else 15 + 135 * max(line.weight, 0) / heaviest
            shape = "diamond" if line.weight is None else "square"
            place = {"y": y, "effect": line.effect, "low": low, "high": high}
            squares.append(place | {"size": size, "shape": shape})
    return squares, diamonds


def _words(page: forest_layout.Layout) -> Iterator[alt.Chart]:
    x, y = _pixels("x"), _pixels("y")
    for align, style in dict.fromkeys((text["align"], text["style"]) for text in page.texts):
        own = [text for text in page.texts if (text["align"], text["style"]) == (align, style)]
        look: dict[str, Any] = {"baseline": "top", "lineBreak": "\n", "lineHeight": TEXT_HEIGHT}
        look |= {"align": align, **_STYLES[style]}
        yield _layer(own, "text", look, x=x, y=y, text={"field": "text", "type": "nominal"})
    right = max(page.width, *(text["x"] for text in page.texts))
    rules = [{"x": -page.left, "right": right, "y": y} for y in page.rules]
    yield _layer(rules, "rule", {"color": charts.INK}, x=x, x2={"field": "right"}, y=y)


def _layer(
    values: Sequence[dict[str, Any]], mark: str, style: dict[str, Any], **encoding: Channel
) -> alt.Chart:
    data = {"values": tuple(values)}  # Altair copies a list, but leaves a tuple alone.
    look: Any = {"type": mark, "aria": False, **style}
    return alt.Chart(data, mark=look, encoding=alt.FacetedEncoding(**encoding))


def _pixels(field: str) -> Channel:
    return {"field": field, "axis": None, **_UNSCALED}


def funnel(
    points: Sequence[tuple[float, float]],
    measure: str,
    *,
    pooled: float,
    narrow: bool,
    added: Sequence[tuple[float, float]] = (),
) -> alt.TopLevelMixin:
    """Each point is an effect and its standard error. Those that a method `added` are hollow."""
    width = (NARROW if narrow else WIDE) - 50  # The axis of standard errors takes the rest.
    widest = 1.05 * max(error for _, error in points)
    effects = [effect for effect, _ in (*points, *added)]
    base = [pooled - Z * widest, pooled + Z * widest]
    ends = ends_for(effects + base, with_zero=is_comparison(measure))
    x = effect_axis("effect", measure, ends, width)
    scale = {"domain": [widest, 0], "nice": False}
    y = {"field": "se", "type": "quantitative", "title": "Standard error", "scale": scale}
    # Points that would land on one pixel are drawn once.
    spots = {
        (round(width * e / (ends[1] - ends[0])), round(300 * s / widest)): (e, s) for e, s in points
    }
    corners = [(pooled - Z * widest, widest), (pooled, 0), (pooled + Z * widest, widest)]

    def marks(pairs: Iterable[tuple[float, float]], mark: str, **style: Any) -> alt.Chart:
        values = [{"effect": effect, "se": error} for effect, error in pairs]
        return _layer(values, mark, style, x=x, y=y)

    dots = {"size": 18, "opacity": 0.45} if len(spots) > 100 else {"size": 50, "opacity": 0.8}
    layers = [
        marks(corners, "line", color=charts.MUTED, strokeDash=[4, 3], strokeWidth=1),
        _layer([{"effect": pooled}], "rule", {"color": charts.MUTED}, x=x),
        marks(spots.values(), "circle", color=charts.ACCENT, **dots),
        marks(added, "point", color=charts.INK, strokeWidth=1.2, **dots),
    ]
    return alt.LayerChart(layer=layers, width=width, height=300)


def ends_for(
    effects: Sequence[float],
    limits: Sequence[float] = (),
    *,
    with_zero: bool = True,
    both_sides: bool = False,
) -> Interval:
    """Holds every effect, and all but the widest tenth of the intervals' limits.

    With `both_sides`, at least a quarter of the axis lies on each side of zero.
    """
    usual = np.quantile(limits, [0.05, 0.95]) if len(limits) > 40 else limits
    held = [*effects, *usual, *[0] * with_zero]
    low, high = min(held), max(held)
    if both_sides:
        low, high = min(low, -high / 3), max(high, -low / 3)
    margin = 0.04 * (high - low) or 1
    return float(low - margin), float(high + margin)


def _arrowheads(
    lines: Sequence[ForestLine], middles: Sequence[int], ends: Interval
) -> list[dict[str, Any]]:
    values = []
    for n, (line, y) in enumerate(zip(lines, middles, strict=True)):
        if line.ci and line.ci[0] < ends[0]:
            values.append({"row": n, "y": y, "effect": ends[0], "shape": "triangle-left"})
        if line.ci and line.ci[1] > ends[1]:
            values.append({"row": n, "y": y, "effect": ends[1], "shape": "triangle-right"})
    return values
