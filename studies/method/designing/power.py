"""What a design can hope to find. docs/studies.md gives the assumptions."""

from collections import Counter
from math import sqrt

from scipy.stats import nct, t

from studies.method.analysis.inference import ALPHA
from studies.method.design import Likert, Utility

USUAL_GAIN = 0.075  # in accuracy: the paper's, on deception
ACCURACY, PERSON_SD = 0.61, 0.06
USUAL_GAP = 0.5  # between two methods' ratings
HYPOTHESIS_SD, RATER_BY_METHOD_SD, RATING_SD = 0.35, 0.2, 0.95
WANTED = 0.8


def of_utility(design: Utility, people_an_arm: int) -> float:
    variance = ACCURACY * (1 - ACCURACY) / design.items_each + PERSON_SD**2
    if people_an_arm < 2:
        return 0
    shift = USUAL_GAIN / sqrt(2 * variance / people_an_arm)
    return _power(shift, 2 * people_an_arm - 2, tests=len(design.arms) - 1)


def people_wanted(design: Utility) -> int:
    """In each arm, for the wanted power."""
    people = 2
    while of_utility(design, people) < WANTED:
        people += 1
    return people


def of_likert(design: Likert, raters: int, *, tests: int) -> float:
    each = min(Counter(rated.method for rated in design.hypotheses).values())
    if raters < 2:
        return 0
    method = (HYPOTHESIS_SD**2 + RATING_SD**2 / raters) / each
    taste = 2 * RATER_BY_METHOD_SD**2 / raters
    variance = 2 * method + taste
    df = variance**2 / (2 * method**2 / (each - 1) + taste**2 / (raters - 1))
    return _power(USUAL_GAP / sqrt(variance), df, tests=tests)


def _power(shift: float, df: float, *, tests: int) -> float:
    """At Holm's strictest step, and in the right direction."""
    return float(nct.sf(t.isf(ALPHA / tests / 2, df), df, shift))
