"""How often discovery finds what is not there, and what is.

    OPENBLAS_NUM_THREADS=1 python -m benchmarks.discovery_calibration [--tables N] [--only SCENARIO]

Each table of a scenario has its own studies, moderators, effects, seal and flips. Scenarios of one
size share the studies and moderators, so that each class is enumerated once. Prints percentages.
"""

import argparse
import json
import time
from collections import defaultdict
from dataclasses import replace

import numpy as np

from benchmarks.simulated_reviews import PLANTED, PROTOCOL, Scenario, draw_rows
from metaanalysis.method.discovery import paper, seal
from metaanalysis.method.discovery.max_t import max_t
from metaanalysis.method.discovery.sample import Sample
from metaanalysis.method.discovery.scores import SIGNS, score
from metaanalysis.method.discovery.sealed import MIN_SEALED, Halves, confirm
from metaanalysis.method.discovery.subgroups import Subgroups

ALPHA, FLIPS, BUDGET = 0.05, 999, 5
HIGHER = SIGNS["higher"]
NULL = {
    "no effect, ICC 0": Scenario(icc=0),
    "no effect, ICC 0.3": Scenario(),
    "no effect, ICC 0.5": Scenario(icc=0.5),
    "all -5%": Scenario(-0.05, -0.05),
    "subgroup 0, rest -5%": Scenario(0, -0.05),
    "subgroup +13%, rest 0": Scenario(0.13, 0),
    "no effect, skewness -1": Scenario(skewness=-1),
    "no effect, skewness -2": Scenario(skewness=-2),
    "subgroup 0, rest -5%, skewness -2": Scenario(0, -0.05, skewness=-2),
    "no effect, 40 studies": Scenario(studies=40),
}
PLANTED_GAIN = {
    "+7%": Scenario(0.07, -0.05),
    "+13%, ICC 0": Scenario(0.13, -0.05, icc=0),
    "+13%, ICC 0.3": Scenario(0.13, -0.05),
    "+13%, ICC 0.5": Scenario(0.13, -0.05, icc=0.5),
    "+13%, skewness -1": Scenario(0.13, -0.05, skewness=-1),
    "+13%, SD 0.15": Scenario(0.13, -0.05, sd=0.15),
    "+7%, 610 studies": Scenario(0.07, -0.05, studies=610),
    "+13%, 610 studies": Scenario(0.13, -0.05, studies=610),
}
NO_EFFECT_AT_ALL = [name for name in NULL if name.startswith("no effect")]


class Layout:
    """A table without its effects."""

    def __init__(self, studies, rng):
        self.sample = sample = Sample.of(draw_rows(Scenario(studies=studies), rng), PROTOCOL)
        subgroups = Subgroups(PROTOCOL, sample, depth=4)
        self.masks = np.concatenate(list(subgroups.blocks()))
        self.inside = sample.select(PLANTED)
        self.planted = subgroups.find(self.inside)
        self.sealed = seal(sample.names, int(rng.integers(2**32)))
        # A subgroup's true effect follows from the share of its rows that are planted ones.
        shares = replace(sample, effects=self.inside.astype(float))
        halves = Halves(shares, self.sealed)
        self.share = score(shares, self.masks, HIGHER).effect
        self.sealed_share = score(halves.sealed, self.masks[:, halves.hidden], HIGHER).effect


def outcomes(layout, name, scenario, rng):
    """What each procedure makes of one new table."""
    effects = scenario.effects(layout.sample.study, layout.inside, rng)
    sample, masks = replace(layout.sample, effects=effects), layout.masks
    options = {"alpha": ALPHA, "flips": FLIPS, "rng": rng}
    truth, found = scenario.truth(layout.share), {}

    tested = max_t(
        sample, [masks], HIGHER, with_optimism=name in ("+7%", "+13%, ICC 0.3"), **options
    )
    passed = np.flatnonzero(tested.p <= ALPHA)
    found["max-T false"] = (truth[passed] <= 1e-9).any()
    found["max-T planted"] = layout.planted in passed.tolist()
    found["all bounds hold"] = not (tested.bounds > truth).any()
    if tested.optimism is not None:
        top = tested.scores.z.argmax()
        found["bias of the top"] = tested.scores.effect[top] - truth[top]
        found["bias less optimism"] = found["bias of the top"] - tested.optimism

    halves = Halves(sample, layout.sealed)
    frozen, _ = halves.freeze([masks], HIGHER)
    if len(frozen):
        hidden = masks[frozen][:, halves.hidden]
        frozen = frozen[
            confirm(halves.sealed, hidden, [HIGHER] * len(frozen), **options).p <= ALPHA
        ]
    found["sealed false"] = (scenario.truth(layout.sealed_share[frozen]) <= 1e-9).any()
    found["sealed planted"] = layout.planted in frozen.tolist()

    enough = sample.count_studies(layout.inside) >= MIN_SEALED
    found["registered"] = (
        enough and confirm(sample, layout.inside[None], [HIGHER], **options).p[0] <= ALPHA
    )
    if name in NO_EFFECT_AT_ALL:
        found["both ways false"] = max_t(sample, [masks], SIGNS["both"], **options).p.min() <= ALPHA
    if name in list(NULL)[:4]:
        proposals = {
            "exhaustive": paper.strongest(effects, [masks], HIGHER, BUDGET),
            "blind": rng.choice(len(masks), BUDGET, replace=False),
        }
        for proposer, chosen in proposals.items():
            p = (paper.row_p(effects[masks[position]], FLIPS, rng) for position in chosen)
            found[f"paper false, {proposer}"] = any(each <= ALPHA / BUDGET for each in p)
    return found


def calibrate(scenarios, tables, seed):
    rng, records = np.random.default_rng(seed), defaultdict(lambda: defaultdict(list))
    for _ in range(tables):
        layouts = {
            size: Layout(size, rng) for size in sorted({s.studies for s in scenarios.values()})
        }
        for name, scenario in scenarios.items():
            for measure, value in outcomes(layouts[scenario.studies], name, scenario, rng).items():
                records[name][measure].append(value)
    return {
        name: {measure: round(100 * float(np.mean(values)), 1) for measure, values in of.items()}
        for name, of in records.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    scenarios = NULL | PLANTED_GAIN
    parser.add_argument("--only", choices=scenarios, metavar="SCENARIO")
    options = parser.parse_args()
    if options.only:
        scenarios = {options.only: scenarios[options.only]}
    report = calibrate(scenarios, options.tables, options.seed)
    print(json.dumps(report | {"cpu_seconds": round(time.process_time())}, indent=2))


if __name__ == "__main__":
    main()
