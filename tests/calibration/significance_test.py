"""The tests and the bound, against scipy and statsmodels, and in seeded simulations."""

import random

import pytest

from jevc.calibration.error_bound import RISK, Candidate, error_bound, loosest_passing
from jevc.calibration.significance import at_most, paired
from jevc.program.model import Decision

NOUL = Decision("d", "noul", "Is it?")
CHOICE = Decision("d", "choice", "Which?", {"a": None, "b": None})


def outcomes(both, wins, losses, neither):
    counts = {(True, True): both, (True, False): wins, (False, True): losses}
    counts[False, False] = neither
    return [pair for pair, count in counts.items() for _ in range(count)]


def said_a(confidence):
    return {"choice": "a", "confidence": confidence, "probabilities": {"a": 0.9, "b": 0.1}}


@pytest.mark.slow
def test_binomial_tail_is_scipys():
    from scipy.stats import binom

    rng = random.Random(0)
    for _ in range(300):
        n = rng.choice([1, 7, 200, 100_000])
        rate = rng.choice([0.001, 0.05, 0.5, 0.97])
        count = min(n, max(0, round(rng.gauss(n * rate, 3 * (n * rate) ** 0.5))))
        assert at_most(count, n, rate) == pytest.approx(binom.cdf(count, n, rate), rel=1e-7)


@pytest.mark.slow
def test_paired_test_is_the_exact_mcnemar_of_statsmodels():
    from statsmodels.stats.contingency_tables import mcnemar

    for wins, losses in [(0, 0), (0, 6), (1, 0), (5, 5), (12, 4), (3, 30), (900, 1000)]:
        expected = mcnemar([[50, wins], [losses, 9]], exact=True).pvalue
        assert paired(outcomes(50, wins, losses, 9)).p == pytest.approx(expected)


@pytest.mark.slow
def test_threshold_passes_where_scipys_exact_upper_bound_is_below_the_goal():
    from scipy.stats import binomtest

    hopeless = [Candidate({}, 0, 0)] * 14
    for settled in (50, 111, 112, 400, 2000):
        for wrong in (0, 1, 8, 9, 30, 50):
            test = binomtest(wrong, settled, alternative="less")
            candidate = Candidate({}, settled, wrong)
            for others in ([], hopeless):
                bound = test.proportion_ci(1 - RISK / (len(others) + 1), "exact").high
                assert bool(loosest_passing([*others, candidate], 0.05)) == (bound < 0.05)


def test_difference_and_its_interval_on_paper():
    found = paired(outcomes(70, 14, 4, 10))
    assert found[:4] == pytest.approx((98, 84 / 98, 74 / 98, 10 / 98))
    half = 1.959964 * ((0.15 + 0.05 - 0.1**2) / 100) ** 0.5
    assert found.interval == pytest.approx((0.1 - half, 0.1 + half))


def test_interval_covers_the_true_difference():
    rng = random.Random(0)
    misses = 0
    for _ in range(1000):
        low, high = paired(rng.choices(outcomes(1, 1, 1, 1), [80, 3, 9, 8], k=60)).interval
        if not low <= -0.06 <= high:
            misses += 1
    assert misses <= 50


def test_share_of_the_risk_passes_on_only_from_a_threshold_that_passed():
    clean, borderline = Candidate({}, 500, 0), Candidate({}, 60, 0)  # p is 0.046
    assert loosest_passing([clean, borderline], 0.05) is borderline
    assert loosest_passing([Candidate({}, 5, 0), borderline], 0.05) is None


def test_loosest_threshold_is_given_as_the_spec_writes_it():
    labelled = [({"noul": 0.97}, True), ({"noul": 0.1}, False)] * 150 + [
        ({"noul": 0.7}, False)
    ] * 40
    assert error_bound(NOUL, labelled, 0.05).chosen == ({"band": [0.25, 0.75]}, 300, 0)


def test_labels_that_it_asks_for_are_enough_and_no_fewer_are():
    def bound(count):
        return error_bound(CHOICE, [(said_a(1.0), "a")] * count, 0.05)

    needed = 40 + bound(40).more_labels
    assert bound(needed).chosen
    assert not bound(needed - 1).chosen


def test_no_number_of_labels_mends_an_error_that_is_too_high():
    labelled = [(said_a(1.0), "a")] * 90 + [(said_a(1.0), "b")] * 10
    assert error_bound(CHOICE, labelled, 0.05) == (0.05, None, None, None)


# The error of an answer by its confidence, which is uniform on these ten.
CONFIDENCES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]
WORLDS = {
    "just too high everywhere": [0.1001] * 10,
    "falls with confidence": [0.45, 0.35, 0.3, 0.27, 0.2, 0.1, 0.03, 0.01, 0, 0],
    "rises with confidence": [0, 0, 0.02, 0.05, 0.1, 0.1, 0.15, 0.15, 0.2, 0.24],
}


@pytest.mark.slow
@pytest.mark.parametrize("world", WORLDS)
def test_chosen_threshold_is_too_loose_in_at_most_5_percent_of_samples(world):
    rng = random.Random(world)
    errors = dict(zip(CONFIDENCES, WORLDS[world], strict=True))
    found = failures = 0
    for _ in range(500):
        labelled = []
        for confidence in rng.choices(CONFIDENCES, k=300):
            labelled.append((said_a(confidence), "b" if rng.random() < errors[confidence] else "a"))
        chosen = error_bound(CHOICE, labelled, 0.1).chosen
        if chosen:
            found += 1
            floor = chosen.setting["below_confidence"]
            settled = [error for confidence, error in errors.items() if confidence >= floor]
            if sum(settled) / len(settled) > 0.1:
                failures += 1
    assert failures <= 25
    assert found >= 400 or world != "falls with confidence"
