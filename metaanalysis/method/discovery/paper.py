"""The inference of the meta-analysis paper's section 3.3, for reproduction only.

Three slips are mended: the budget counts the first predicate too, p is the share of flips at least
as extreme as the data, and the observed signs count as a flip. Predicates are compared by their
plain mean, since the mean of bootstrap means is that plus noise.
"""

from collections.abc import Iterable

import numpy as np

from metaanalysis.method.discovery.flips import CHUNK_CELLS, Flips, p_values
from metaanalysis.method.discovery.sample import Floats, Integers, Mask

CAVEAT = (
    "The paper's test treats rows from one study as independent, and ignores that the predicates "
    "were chosen on the same rows. On simulated tables with no effect it reports a discovery in "
    "most runs, not in 5%. Use it to reproduce the paper, and rely on the valid verdict."
)


def bootstrap_means(effects: Floats, resamples: int, rng: np.random.Generator) -> Floats:
    rows = len(effects)
    step = max(1, CHUNK_CELLS // rows)
    sizes = [min(step, resamples - start) for start in range(0, resamples, step)]
    return np.concatenate([effects[rng.integers(0, rows, (n, rows))].mean(1) for n in sizes])


def row_p(effects: Floats, flips: int, rng: np.random.Generator) -> float:
    """One-sided, for a mean above zero."""
    units = effects / (np.linalg.norm(effects) or 1)
    sums = Flips(flips, len(units), rng).maxima(units[:, None].astype(np.float32))[0]
    return float(p_values(sums, units.sum()))


def strongest(
    effects: Floats, blocks: Iterable[Mask], signs: tuple[int, ...], budget: int
) -> Integers:
    """What a perfect proposer would put forward: the subgroups with the highest row-level z."""
    sums, squares = np.concatenate([masks @ np.c_[effects, effects**2] for masks in blocks]).T
    z = sums / np.sqrt(np.where(squares > 0, squares, 1))
    return np.argsort(-np.outer(signs, z).max(0), kind="stable")[:budget]
