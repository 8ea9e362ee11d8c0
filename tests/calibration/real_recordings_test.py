"""The statistics, against the figures that were published for real answers of Jev."""

import json

import pytest

from tests.support.packs import write_pack

TRIAGE = ("jev-packs", "support-triage")


def evaluated(project, monkeypatch, *pack, as_csv=False):
    with write_pack(project, *pack, as_csv=as_csv) as stub:
        stub.use(monkeypatch)
        (spec,) = json.loads(project.ok("eval", "--format", "json").out)["specs"]
    return spec


def figures(record, *names):
    return [pytest.approx(record[name], abs=0.000501) for name in names]


@pytest.mark.slow
def test_200_real_calls_give_the_published_figures_and_fail_a_bar(project, monkeypatch):
    spec = evaluated(project, monkeypatch, *TRIAGE, as_csv=True)
    found, names = spec["decisions"], ("n", "accuracy", "mean_p", "ece")
    assert figures(found["refund_request"], *names, "brier") == [200, 0.985, 0.982, 0.016, 0.007]
    assert figures(found["queue"], *names) == [200, 0.870, 0.925, 0.063]
    assert figures(found["urgency"], *names) == [200, 0.590, 0.798, 0.210]
    assert figures(spec["all_decisions"], "n", "accuracy", "ece") == [600, 0.815, 0.089]

    floor = "  queue:\n    uncertain: {below_confidence: 0.8}\n"
    project.replace("pack.jevc.yaml", "  queue:\n    kind", f"{floor}    kind")
    (spec,) = json.loads(project.ok("eval", "--format", "json").out)["specs"]
    assert figures(spec["decisions"]["queue"], "escalated", "settled_accuracy") == [0.2, 0.969]

    project.ok("compile")
    bars = "calibration:\n  decisions:\n    queue: {min_accuracy: 0.85}\n"
    project.write("pack.jevc.yaml", project.read("pack.jevc.yaml") + bars)
    project.ok("check")
    project.replace("pack.jevc.yaml", "queue: {min", "urgency: {min")
    run = project.jevc("check")
    assert run.code == 1
    assert "`urgency` has accuracy 0.590 on 200 cases, below its bar of 0.85" in run.out


@pytest.mark.parametrize(
    ("pack", "published"),
    [("demo-triage", [30, 0.933, 0.973, 0.046]), ("demo-relevance", [16, 0.938, 0.931, 0.078])],
)
def test_small_sets_give_the_figures_of_jevassert(project, monkeypatch, pack, published):
    spec = evaluated(project, monkeypatch, "jevassert", pack)
    assert figures(spec["all_decisions"], "n", "accuracy", "mean_p", "ece") == published
