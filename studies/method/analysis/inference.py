"""Student's t, as the tests of every design use it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr, stdtrit

from hypoweb.statistics import Interval, holm

ALPHA = 0.05
# Equal shares can differ in their last bit, and a variance made of that would give t near 1e16.
NO_VARIANCE = 1e-14


@dataclass(frozen=True)
class Contrast:
    """A difference and its two-sided test. The 95% interval is not adjusted for other tests."""

    difference: float | None = None
    ci: Interval | None = None
    t: float | None = None
    df: float | None = None
    p: float | None = None
    p_holm: float | None = None
    cannot: str = ""  # completes "cannot be computed because"

    @property
    def direction(self) -> int:
        """1 or -1 if a difference is established, after Holm's correction, and otherwise 0."""
        if self.p_holm is None or self.t is None or self.p_holm > ALPHA:
            return 0
        return 1 if self.t > 0 else -1


def mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def variance(values: Sequence[float] | np.ndarray) -> float:
    found = float(np.var(values, ddof=1))
    return found if found > NO_VARIANCE else 0.0


def t_interval(estimate: float, error: float, df: float) -> Interval:
    half = float(stdtrit(df, 1 - ALPHA / 2)) * error
    return estimate - half, estimate + half


def t_test(difference: float, parts: Sequence[tuple[float, int]], *, if_flat: str) -> Contrast:
    """`parts` sum to the difference's variance. Each has its df, pooled as by Satterthwaite."""
    total = sum(part for part, _ in parts)
    if not total:
        return Contrast(difference, cannot=if_flat)
    df = total**2 / sum(part**2 / part_df for part, part_df in parts)
    t = difference / total**0.5
    p = float(2 * stdtr(df, -abs(t)))
    return Contrast(difference, t_interval(difference, total**0.5, df), t, df, p)


def corrected(family: Sequence[Contrast]) -> list[Contrast]:
    """Holm's correction. The family was fixed beforehand, so a test that failed still counts."""
    adjusted = holm([1.0 if each.p is None else each.p for each in family])
    return [
        each if each.p is None else replace(each, p_holm=p)
        for each, p in zip(family, adjusted, strict=True)
    ]
