"""Is one method more accurate than another on the same rows?"""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.stats import t

DRAWS = 99_999


@dataclass(frozen=True)
class Difference:
    value: float
    ci: tuple[float, float] | None  # None where the rows show no spread to judge it by
    p: float


def difference(rows: Iterable[tuple[Hashable, int]]) -> Difference:
    """Each row is its group and +1, 0 or -1, once for each seed that scored it.

    The group is the unit, so scoring the same rows under five seeds adds no false certainty. The
    p-value is two-sided, from flipping the sign of whole groups; with one seed and no groups that
    is McNemar's exact test, up to simulation error.
    """
    sums: Counter[Hashable] = Counter()
    sizes: Counter[Hashable] = Counter()
    for group, change in rows:
        sums[group] += change
        sizes[group] += 1
    total, n, groups = sum(sums.values()), sizes.total(), len(sizes)
    value = total / n

    rng, flipped = np.random.default_rng(0), np.zeros(DRAWS)
    for size, count in sorted(Counter(abs(s) for s in sums.values() if s).items()):
        flipped += size * (2 * rng.binomial(count, 0.5, DRAWS) - count)
    p = (1 + int((abs(flipped) >= abs(total)).sum())) / (DRAWS + 1)

    spread = sum((sums[group] - value * sizes[group]) ** 2 for group in sizes)
    if groups < 2 or spread < 1e-12:
        return Difference(value, None, p)
    half = float(t.ppf(0.975, groups - 1) * (groups / (groups - 1) * spread) ** 0.5 / n)
    return Difference(value, (max(-1.0, value - half), min(1.0, value + half)), p)
