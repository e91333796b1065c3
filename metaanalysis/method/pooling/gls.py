"""Weighted least squares for effects nested in studies, with no n by n matrix.

A study's covariance is diag(v + within) plus `between` in every cell, which sums can invert.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Data:
    y: Floats
    v: Floats
    x: Floats  # rows by terms, the first of them the intercept
    sizes: NDArray[np.intp]  # of the studies, whose rows lie together

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def df(self) -> int:
        return int(self.x.shape[0] - self.x.shape[1])

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=0)

    def spread(self, by_study: Floats) -> Floats:
        return np.repeat(by_study, self.sizes, axis=0)

    def without(self, study: int) -> "Data":
        rows = slice(self.starts[study], self.starts[study] + self.sizes[study])
        y, v, x = (np.delete(values, rows, axis=0) for values in (self.y, self.v, self.x))
        return Data(y, v, x, np.delete(self.sizes, study))


class Solution:
    """The fit at given variance components."""

    def __init__(self, data: Data, between: float = 0, within: float = 0) -> None:
        self.data, self.between, self.within = data, between, within
        self.w = 1 / (data.v + within)
        self.totals = data.sums(self.w)
        self.kept = 1 / (1 + between * self.totals)  # of a study's weight, given its own effect
        self.wx = self.weigh(data.x)
        information = data.x.T @ self.wx
        self.covariance = np.linalg.inv(information)
        self.beta = self.covariance @ (self.wx.T @ data.y)
        self.residuals = data.y - data.x @ self.beta
        self.wr = self.weigh(self.residuals[:, None])[:, 0]
        self.q = max(0.0, float(self.residuals @ self.wr))
        determinants = -np.log(self.w).sum() - np.log(self.kept).sum()
        # Minus twice the restricted log likelihood, less a constant.
        self.deviance = float(determinants + np.linalg.slogdet(information)[1] + self.q)

    def weigh(self, columns: Floats) -> Floats:
        """The inverse covariance times the columns."""
        data, w = self.data, self.w[:, None]
        if not self.between:
            return w * columns
        means = data.spread(data.sums(w * columns) / self.totals[:, None])
        return w * (columns - means + data.spread(self.kept)[:, None] * means)

    @property
    def trace(self) -> float:
        """Of the matrix that turns effects into weighted residuals."""
        shared = self.between * self.kept @ self.data.sums(self.w**2)
        return float(self.w.sum() - shared - np.sum(self.wx @ self.covariance * self.wx))

    @property
    def slope_within(self) -> float:
        """Of the deviance."""
        return self.trace - float(self.wr @ self.wr)

    @property
    def slope_between(self) -> float:
        wx, wr = self.data.sums(self.wx), self.data.sums(self.wr)
        return float(self.kept @ self.totals - np.sum(wx @ self.covariance * wx) - wr @ wr)
