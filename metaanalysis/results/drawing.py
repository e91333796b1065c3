"""Forest and funnel plots. Ratios are drawn on the log scale, and labelled as percent change."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from hypoweb import charts
from hypoweb.statistics import Interval
from metaanalysis.method import measures
from metaanalysis.method.measures import Measure
from metaanalysis.method.pooling.analysis import Z

ROW_HEIGHT = 20


@dataclass(frozen=True)
class Line:
    name: str
    effect: float
    ci: Interval | None
    weight: float | None = None  # None for an estimate that is pooled


def forest(
    lines: Sequence[Line], measure: Measure, *, ends: Interval, pooled: float, narrow: bool
) -> alt.TopLevelMixin:
    """An interval that passes `ends` is cut there with an arrowhead, and is whole in figures."""
    names, width = (105, 205) if narrow else (230, 380)
    heaviest = max((line.weight or 0 for line in lines), default=0) or 1
    values = [
        {
            "row": n,
            "name": line.name,
            "effect": line.effect,
            "low": line.ci and line.ci[0],
            "high": line.ci and line.ci[1],
            "size": 130 if line.weight is None else 15 + 115 * line.weight / heaviest,
            "shape": "diamond" if line.weight is None else "square",
            "figures": measures.shown(line.effect, measure)
            + (f"  ({measures.span(line.ci, measure)})" if line.ci else ""),
        }
        for n, line in enumerate(lines)
    ]
    base = alt.Chart({"values": values}).encode(y=alt.Y("row:O", axis=None))
    x = _effect_axis("effect", measure, ends, width)
    text: dict[str, Any] = {"fontSize": 12, "color": charts.INK, "aria": False}
    layers = [
        _upright(0, x, color=charts.INK),
        _upright(pooled, x, color=charts.ACCENT, strokeDash=[4, 3]),
        base.mark_rule(color=charts.MUTED, strokeWidth=1.5, aria=False).encode(
            x=_effect_axis("low", measure, ends, width), x2="high:Q"
        ),
        _arrowheads(lines, ends, x),
        base.mark_point(filled=True, opacity=1, color=charts.ACCENT, aria=False).encode(
            x=x, size=alt.Size("size:Q", scale=None), shape=alt.Shape("shape:N", scale=None)
        ),
        base.mark_text(align="right", limit=names, **text).encode(x=alt.value(-8), text="name:N"),
    ]
    if not narrow:
        at = alt.value(width + 12)
        layers.append(base.mark_text(align="left", **text).encode(x=at, text="figures:N"))
    chart = alt.layer(*layers)
    if len(lines) > 25:  # so that a long plot can be read from its top
        top = _upright(0, _effect_axis("effect", measure, ends, width, "top"), opacity=0)
        chart = alt.layer(chart, top).resolve_axis(x="independent")
    return chart.properties(width=width, height=ROW_HEIGHT * len(lines))


def funnel(
    points: Sequence[tuple[float, float]], measure: Measure, *, pooled: float, narrow: bool
) -> alt.TopLevelMixin:
    """Each point is an effect and its standard error."""
    width, widest = 270 if narrow else 560, 1.05 * max(error for _, error in points)
    ends = ends_for([effect for effect, _ in points] + [pooled - Z * widest, pooled + Z * widest])
    x = _effect_axis("effect", measure, ends, width)
    y = alt.Y("se:Q", title="Standard error", scale=alt.Scale(domain=[widest, 0], nice=False))
    # Points that would land on one pixel are drawn once.
    spots = {
        (round(width * e / (ends[1] - ends[0])), round(300 * s / widest)): (e, s) for e, s in points
    }
    corners = [(pooled - Z * widest, widest), (pooled, 0), (pooled + Z * widest, widest)]

    def marks(pairs: Any) -> alt.Chart:
        values = [{"effect": effect, "se": error} for effect, error in pairs]
        return alt.Chart({"values": values}).encode(x=x, y=y)

    many = len(spots) > 100
    dots: dict[str, Any] = {
        "size": 18 if many else 50,
        "opacity": 0.45 if many else 0.8,
        "aria": False,
    }
    return alt.layer(
        marks(corners).mark_line(color=charts.MUTED, strokeDash=[4, 3], strokeWidth=1, aria=False),
        _upright(pooled, x, color=charts.MUTED),
        marks(spots.values()).mark_circle(color=charts.ACCENT, **dots),
    ).properties(width=width, height=300)


def ends_for(effects: Sequence[float], limits: Sequence[float] = ()) -> Interval:
    """Holds zero, every effect, and all but the widest tenth of the intervals' limits."""
    usual = np.quantile(limits, [0.05, 0.95]) if len(limits) > 40 else limits
    low, high = min(0, *effects, *usual), max(0, *effects, *usual)
    margin = 0.04 * (high - low) or 1
    return float(low - margin), float(high + margin)


def _arrowheads(lines: Sequence[Line], ends: Interval, x: alt.X) -> alt.Chart:
    values = []
    for n, line in enumerate(lines):
        if line.ci and line.ci[0] < ends[0]:
            values.append({"row": n, "effect": ends[0], "shape": "triangle-left"})
        if line.ci and line.ci[1] > ends[1]:
            values.append({"row": n, "effect": ends[1], "shape": "triangle-right"})
    heads = alt.Chart({"values": values}).mark_point(
        filled=True, opacity=1, size=60, color=charts.MUTED, aria=False
    )
    return heads.encode(  # type: ignore[no-any-return]
        x=x, y=alt.Y("row:O", axis=None), shape=alt.Shape("shape:N", scale=None)
    )


def _upright(at: float, x: alt.X, **style: Any) -> alt.Chart:
    rule = alt.Chart({"values": [{"effect": at}]}).mark_rule(aria=False, **style)
    return rule.encode(x=x)  # type: ignore[no-any-return]


def _effect_axis(
    field: str, measure: Measure, ends: Interval, width: int, side: str = "bottom"
) -> alt.X:
    axis: dict[str, Any] = {"orient": side, "gridOpacity": 0.5, "tickCount": width // 60}
    if measures.is_ratio(measure):
        axis["values"] = _ratio_ticks(ends, width // 60)
        axis["labelExpr"] = "datum.value ? format(exp(datum.value) - 1, '+,.4~%') : '0%'"
    scale = alt.Scale(domain=ends, clamp=True, nice=False)
    return alt.X(f"{field}:Q", title=measures.axis(measure), scale=scale, axis=alt.Axis(**axis))


def _ratio_ticks(ends: Interval, most: int) -> list[float]:
    """Round percent changes, going out from zero, each far enough from the last to be read."""
    steps = [unit * 10.0**power for power in range(-4, 5) for unit in (1, 2, 5)]
    losses = [-step for step in steps if step < 1] + [-0.75, -0.9, -0.99, -0.999]
    gap, ticks = (ends[1] - ends[0]) / (most + 1), [0.0]
    for changes in (steps, losses):
        last = 0.0
        for tick in map(math.log1p, changes):
            if ends[0] <= tick <= ends[1] and abs(tick - last) >= gap:
                ticks.append(last := tick)
    return sorted(ticks)
