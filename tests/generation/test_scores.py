import numpy as np
import pytest
from scipy.stats import binomtest

from generation.method.scores import score


def test_no_answer_lowers_accuracy_and_is_no_class():
    truth = ["a"] * 5 + ["b"] * 5

    result = score(truth, ["a"] * 4 + [None] + ["b"] * 4 + [None], "ab")

    assert (result.accuracy, result.unanswered) == (0.8, 2)
    assert result.macro_f1 == pytest.approx(8 / 9)
    assert result.confusion == [[4, 0, 1], [0, 4, 1]]


def test_macro_f1_and_the_majority_class_worked_by_hand():
    # Class a: 2 true positives, 2 false positives, F1 2/3. Class b: 6 hits, 2 misses, F1 6/7.
    result = score(["a"] * 2 + ["b"] * 8, ["a"] * 4 + ["b"] * 6, "ab")

    assert result.macro_f1 == pytest.approx((2 / 3 + 6 / 7) / 2)
    assert (result.majority_class, result.majority_accuracy) == ("b", 0.8)
    assert result.majority_macro_f1 == pytest.approx((0 + 16 / 18) / 2)


def test_a_class_counts_only_if_it_is_a_label_or_a_prediction():
    assert score("aabb", "aabb", "abc").macro_f1 == 1
    assert score("aabb", "aabc", "abc").macro_f1 == pytest.approx((1 + 2 / 3 + 0) / 3)


@pytest.mark.parametrize("right", [0, 1, 13, 20])
def test_the_accuracy_interval_is_scipys_wilson(right):
    result = score("a" * 20, "a" * right + "b" * (20 - right), "ab")

    assert result.accuracy_ci == pytest.approx(binomtest(right, 20).proportion_ci(method="wilson"))


@pytest.mark.parametrize(
    ("truth", "given"), [("ab" * 5, "ab" * 5), ("aaa", "aaa"), ("ab", [None] * 2)]
)
def test_an_extreme_small_sample_still_has_a_wide_interval(truth, given):
    result = score(truth, given, "ab")

    low, high = result.macro_f1_ci
    assert 0 <= low <= result.macro_f1 <= high <= 1 and high - low > 0.1


@pytest.mark.parametrize("group_size", [1, 5])
def test_intervals_cover_the_truth_about_95_times_in_100(group_size):
    """Balanced classes and 70% right, so both scores are truly 0.7. Groups err together."""
    rng, covered = np.random.default_rng(0), []
    groups = np.repeat(np.arange(40), group_size)
    for _ in range(400):
        truth = rng.integers(2, size=len(groups))
        right = rng.random(len(groups)) < rng.beta(0.7, 0.3, size=40)[groups]
        given = np.where(right, truth, 1 - truth)
        result = score(list(truth), list(given), [0, 1], groups=list(groups))
        covered.append([lo <= 0.7 <= hi for lo, hi in (result.accuracy_ci, result.macro_f1_ci)])

    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)
