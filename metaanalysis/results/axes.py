"""The axis of effects. It is drawn on the scale of the analysis, and labelled as people read it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from hypoweb.statistics import Interval
from metaanalysis.method import measures

_LABELS = {
    "log_response_ratio": "datum.value ? format(exp(datum.value) - 1, '+,.4~%') : '0%'",
    "fisher_z": "format(1 - 2 / (exp(2 * datum.value) + 1), '.3~f')",
    "logit_proportion": "format(1 / (1 + exp(-datum.value)), '.5~r')",
}
_AS_RATIO = "format(exp(datum.value), ',.3~r')"
# From the roundest values to the least round.
_SHARES = [
    0.5,
    0.9,
    0.1,
    0.99,
    0.01,
    0.999,
    0.001,
    0.0001,
    0.2,
    0.8,
    0.3,
    0.7,
    0.4,
    0.6,
    0.95,
    0.98,
]
_SHARES += [step / 10**power for power in (2, 3, 4) for step in (5, 2, 3)]
_SHARES += [n / parts for parts in (20, 100) for n in range(1, parts)]
_RATIOS = [step * 10.0**power for step in (1, 2, 5) for power in (0, -1, 1, -2, 2, -3, 3, -4, 4)]
_RATIOS += [1.5, 0.7, 3, 0.3, 1.2, 0.8, 1.1, 0.9, 1.05, 0.95, 1.02, 0.98, 1.01, 0.99]


def effect_axis(
    field: str, measure: str, ends: Interval, width: int, **look: Any
) -> dict[str, Any]:
    """A channel of a Vega-Lite encoding."""
    most = min(width // (55 if measure == "log_response_ratio" else 42), 9)
    axis: dict[str, Any] = {"gridOpacity": 0.5, "tickCount": most} | look
    if measures.natural_name(measure):
        axis["values"] = _ticks(list(_round_values(measure)), ends, most)
        axis["labelExpr"] = _LABELS.get(measure, _AS_RATIO)
    scale = {"domain": ends, "clamp": True, "nice": False}
    title = measures.axis(measure)
    return {"field": field, "type": "quantitative", "title": title, "scale": scale, "axis": axis}


def _round_values(measure: str) -> Iterator[float]:
    """Effects that are round numbers to a reader, with the roundest first."""
    if measure == "logit_proportion":
        yield from (math.log(share / (1 - share)) for share in _SHARES)
    elif measure == "fisher_z":
        sizes = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.99, 0.5, 0.1, 0.3, 0.7, 0.95, 0.05, 0.15, 0.02, 0.01)
        yield from (sign * math.atanh(size) for size in sizes for sign in (1, -1))
    elif measure == "log_response_ratio":
        steps = [unit * 10.0**power for power in range(-4, 5) for unit in (1, 2, 5)]
        losses = [-step for step in steps if step < 1] + [-0.75, -0.9, -0.99, -0.999]
        yield from map(math.log1p, (0, *steps, *losses))
    else:
        yield from map(math.log, _RATIOS)


def _ticks(candidates: Sequence[float], ends: Interval, most: int) -> list[float]:
    """Each is taken if it is far enough from those before it to be read."""
    gap, ticks = (ends[1] - ends[0]) / (most + 1), list[float]()
    for tick in candidates:
        if ends[0] <= tick <= ends[1] and all(abs(tick - other) >= gap for other in ticks):
            ticks.append(tick)
    return sorted(ticks)
