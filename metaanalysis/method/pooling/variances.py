"""Estimating how much true effects vary."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import chdtri

from hypoweb.statistics import Interval
from metaanalysis.method.pooling.gls import Data, Floats, Solution


def dersimonian_laird(data: Data) -> Solution:
    fixed = Solution(data)
    return Solution(data, within=max(0.0, (fixed.q - data.df) / fixed.trace))


def reml(data: Data) -> Solution:
    """The likelihood can have several peaks, so each that a grid brackets is compared."""

    def slope(tau2: float) -> float:
        return Solution(data, within=tau2).slope_within

    grid = [0.0, *np.geomspace(data.v.min() / 100, _ceiling(data), 20)]
    peaks = [
        _root(slope, low, high)
        for (low, before), (high, after) in pairwise((tau2, slope(tau2)) for tau2 in grid)
        if before < 0 <= after
    ]
    return min((Solution(data, within=tau2) for tau2 in [0.0, *peaks]), key=lambda s: s.deviance)


def three_level(data: Data) -> Solution:
    """By REML, from the two-level estimate shared out in three ways."""
    flat = reml(data)
    unit = flat.within + typical_variance(data) / 10

    def objective(point: Floats) -> tuple[float, Floats]:
        at = Solution(data, *point * unit)
        return at.deviance, np.array([at.slope_between, at.slope_within]) * unit

    ends = [
        minimize(
            objective,
            [share, 1 - share],
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, None)] * 2,
            options={"ftol": 1e-14, "gtol": 1e-8},
        ).x
        for share in (0.1, 0.5, 0.9)
    ]
    return min([flat, *(Solution(data, *end * unit) for end in ends)], key=lambda s: s.deviance)


def typical_variance(data: Data) -> float:
    """Higgins and Thompson's, against which I² sets the variance of true effects."""
    return data.df / Solution(data).trace


def q_profile(data: Data) -> Interval:
    """The 95% interval of τ²: where the generalised Q meets its chi-squared quantiles."""

    def limit(tail: float) -> float:
        def excess(tau2: float) -> float:
            return float(Solution(data, within=tau2).q - chdtri(data.df, tail))

        # Q is at most the plain sum of squares over τ².
        highest = 2 * len(data.y) * data.y.var() / chdtri(data.df, tail)
        return _root(excess, 0, highest) if excess(0) > 0 else 0.0

    return limit(0.025), limit(0.975)


def _ceiling(data: Data) -> float:
    return float(10 * (len(data.y) * data.y.var() / data.df + data.v.max()))


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    return float(brentq(function, low, high, xtol=1e-300, rtol=1e-12, maxiter=500, disp=False))
