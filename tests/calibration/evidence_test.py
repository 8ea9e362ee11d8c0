"""Rows, bars, the baseline and a second model, through the commands. The answers are made up."""

import json
import re

import pytest

SPEC, RECORDING = "t.jevc.yaml", "t.recording.jsonl"
TEXT = """\
version: 1
model: jev-1.14.0
recording: t.recording.jsonl
cases:
  - file: t.csv
    id: id
    state: text
    labels: {spam: spam}
    verdict: outcome
    baseline: {spam: llm}
decisions:
  spam: {kind: noul, instructions: "Is it spam?", then: deny}
"""
# The answer, the label, the baseline's answer, and how many rows are like that.
KINDS = [
    (0.9, "yes", "yes", 6),
    (0.1, "no", "no", 8),
    (0.9, "no", "no", 1),  # a confident mistake
    (0.1, "no", "yes", 1),  # the baseline's mistake
    (0.4, "yes", "yes", 3),  # escalated, and wrong
    (0.6, "yes", "no", 1),  # escalated, and right
]


def record_rows(project):
    lines = ["id,text,spam,llm,outcome"]
    for noul, label, baseline, count in KINDS:
        for _ in range(count):
            outcome = "deny" if label == "yes" else "allow"
            lines.append(f"r{len(lines)},<b>{len(lines)}</b> {noul},{label},{baseline},{outcome}")
    project.write("t.csv", "\n".join(lines))
    project.write(SPEC, TEXT)
    project.ok("compile")
    project.ok("eval")


@pytest.fixture
def rows(built_by, stub):
    stub.answers = lambda id, question, state: float(state.split()[-1])
    project = built_by(record_rows)
    stub.requests.clear()
    return project


def report(project, *arguments):
    return json.loads(project.ok("eval", "--format", "json", *arguments).out)["specs"][0]


def set_bars(project, bars):
    project.write(SPEC, f"{TEXT}calibration: {bars}\n")


def test_wrong_answer_to_a_row_fails_nothing(rows):
    assert rows.findings() == []
    assert "20 cases with labels only" in rows.ok("check").out


def test_row_with_no_answer_fails(rows):
    rows.replace("t.csv", "<b>3</b>", "edited")
    (told,) = rows.told("unrecorded-case")
    assert told.startswith("t.csv:4: `r3` has no recorded answer")


def test_unreadable_dataset_fails_and_prunes_nothing(rows):
    recording = rows.read(RECORDING)
    rows.replace("t.csv", ",yes,no,", ",perhaps,no,")
    assert rows.errors() == ["bad-dataset"]
    assert rows.jevc("eval").code == 1
    assert rows.read(RECORDING) == recording


def test_figures_are_those_worked_out_on_paper(rows):
    spec = report(rows)
    spam, verdict = spec["decisions"]["spam"], spec["verdict"]
    assert (spam["accuracy"], spam["escalated"], spam["settled_accuracy"]) == (0.8, 0.2, 15 / 16)
    assert spam["classes"] == {
        "true": {"n": 10, "precision": 7 / 8, "recall": 0.7},
        "false": {"n": 10, "precision": 9 / 12, "recall": 0.9},
    }
    names = ("accuracy", "difference", "p", "cascade_accuracy")
    assert [spam["baseline"][name] for name in names] == pytest.approx([0.9, -0.1, 44 / 64, 0.9])
    assert (verdict["accuracy"], verdict["escalated"]) == (0.75, 0.2)
    assert verdict["classes"]["deny"] == {"n": 10, "precision": 6 / 7, "recall": 0.6}
    assert "baseline" not in verdict
    assert re.search(r"spam \(noul\) +20 +0.900 +-0.100 .* 0.68\d +0.900\n", rows.ok("eval").out)


def test_settled_noul_is_what_its_band_says(rows):
    rows.replace(SPEC, "then: deny", "then: deny, uncertain: {band: [0.6, 0.8]}")
    spam = report(rows)["decisions"]["spam"]
    assert (spam["accuracy"], spam["escalated"], spam["settled_accuracy"]) == (0.8, 0, 0.75)


@pytest.mark.parametrize(
    ("bar", "met", "missed", "message"),
    [
        (
            "min_settled_accuracy",
            0.9375,
            0.94,
            "has settled accuracy 0.938 on 16 of 20 cases, below",
        ),
        ("max_escalation", 0.2, 0.19, "has an escalated share of 0.200 on 20 cases, above"),
        ("min_recall", "{true: 0.7}", "{true: 0.71}", "recall 0.700 on the 10 cases of `true`"),
        ("max_below_baseline", 0.1, 0.09, "trails its baseline by 0.100 on 20 cases"),
    ],
)
def test_bar_holds_at_its_figure_and_fails_past_it(rows, bar, met, missed, message):
    set_bars(rows, f"{{decisions: {{spam: {{{bar}: {met}}}}}}}")
    assert rows.errors() == []
    set_bars(rows, f"{{decisions: {{spam: {{{bar}: {missed}}}}}}}")
    (told,) = rows.told("broken-bar")
    assert message in told


@pytest.mark.parametrize(
    ("bars", "message"),
    [
        ("{min_recall: {denny: 0}}", "`denny` is no label of the verdict (did you mean `deny`?)"),
        ("{min_recall: {ask: 0}}", "no case has the label `ask` for the verdict"),
        ("{max_below_baseline: 1}", "the verdict has a baseline for 0 labelled cases"),
    ],
)
def test_bar_that_cannot_be_measured_fails(rows, bars, message):
    set_bars(rows, f"{{verdict: {bars}}}")
    (told,) = rows.told("broken-bar")
    assert message in told


def test_program_that_beats_its_baseline_does_not_trail_it(rows):
    rows.write("t.csv", rows.read("t.csv").replace(",yes,yes,", ",yes,no,"))
    set_bars(rows, "{decisions: {spam: {max_below_baseline: 0}}}")
    rows.ok("eval", "--html", "report.html")
    assert "as accurate as its baseline on 20 cases (0.800 against 0.450)" in rows.read(
        "report.html"
    )


def write_anger(project, stub, more=""):
    """A score from 1 to 3, with a docstring. The stub always answers the lowest level."""
    stub.answers = {}
    field = {"type": "integer", "minimum": 1, "maximum": 3, "description": "How angry is it?"}
    project.write(
        "s.json", json.dumps({"description": "A review.", "properties": {"anger": field}})
    )
    project.write("t.csv", "a,b\n" + "".join(f"Text {n},{n % 3 + 1}\n" for n in range(12)))
    entry = "{file: t.csv, state: a, labels: {anger: {column: b, values: {1: 0, 2: 1, 3: 2}}}}"
    project.write(SPEC, f"version: 1\nschema: s.json\nrecording: r.jsonl\ncases: [{entry}]\n{more}")


def test_bar_on_recall_numbers_levels_as_the_report_does(project, stub):
    write_anger(project, stub, "calibration: {decisions: {anger: {min_recall: {1: 1, 3: 1}}}}")
    assert re.search(r"\n +1 +4 +0 +0 +0.333 +1.000\n", project.jevc("eval").out)
    (told,) = project.told("broken-bar")
    assert "recall 0.000 on the 4 cases of `3`" in told


def test_eval_says_which_descriptions_it_did_not_send(project, stub):
    write_anger(project, stub)
    assert "warning[unsent-description]" in project.ok("eval").out


def test_question_with_a_template_variable_is_not_paid_for(rows, stub):
    rows.replace(SPEC, "Is it spam?", "Is {text} spam?")
    recording = rows.read(RECORDING)
    run = rows.jevc("eval")
    assert (run.code, stub.requests, rows.read(RECORDING)) == (1, [], recording)
    assert "error[template-variable]" in run.out


def test_escalating_everything_meets_no_bar_on_the_rest(rows):
    set_bars(rows, "{decisions: {spam: {min_settled_accuracy: 0}}}")
    rows.replace(SPEC, "then: deny", "then: deny, uncertain: {band: [0, 1]}")
    assert "escalates every case" in rows.told("broken-bar")[0]


def test_max_error_gives_a_threshold_or_asks_for_labels_and_changes_nothing(rows):
    before = rows.snapshot()
    assert "`uncertain: {band: [" in rows.ok("eval", "--max-error", "0.5").out
    assert re.search(r"below 10%.* about \d+ more labels", rows.ok("eval", "--max-error", ".1").out)
    assert "would not change that" in rows.ok("eval", "--max-error", "0.05").out
    assert report(rows, "--max-error", "0.1")["decisions"]["spam"]["error_bound"]["more_labels"] > 0
    assert rows.jevc("eval", "--max-error", "5").code == 2
    assert rows.snapshot() == before


def test_max_error_says_to_drop_a_threshold_that_would_move_its_band(rows):
    assert "with `fires" not in rows.ok("eval", "--max-error", "0.5").out
    rows.replace(SPEC, "then: deny", "then: deny, fires: {gte: 0.6}")
    rows.ok("compile")
    assert "]}` with `fires: true` settles" in rows.ok("eval", "--max-error", "0.5").out


def test_cost_and_latency_come_from_the_recording(rows):
    text = re.sub(r'"input_tokens": \d+', '"input_tokens": 500', rows.read(RECORDING))
    seconds = iter(range(1, 21))
    rows.write(RECORDING, re.sub(r'(?<="seconds": )[\d.]+', lambda _: str(next(seconds)), text))
    assert list(report(rows)["cost"].values()) == pytest.approx([20, 500, 0.021, 10, 19])
    assert "1,000 calls cost $0.021; a call takes 10.00 s" in rows.ok("eval").out
    assert text.startswith('{"format": 1}')


def without_usage(project):
    project.write(RECORDING, re.sub(r', "usage": \{.*?\}', "", project.read(RECORDING)))


def test_recording_with_no_usage_keeps_its_bytes_and_shows_no_cost(rows):
    without_usage(rows)
    before = rows.snapshot()
    assert report(rows)["cost"] is None
    assert rows.snapshot() == before


def test_other_model_is_recorded_once_and_compared_case_by_case(rows, stub):
    stub.answers = lambda id, question, state: float(state.split()[-1].replace("0.4", "0.8"))
    comparison = report(rows, "--model", "jev-1.15.0")["comparison"]
    spam = comparison["decisions"]["spam"]
    figures = [spam[name] for name in ("accuracy", "difference", "p", "escalated")]
    assert figures == pytest.approx([0.95, 0.15, 0.25, 0.05])
    assert comparison["flipped"] == ["r17", "r18", "r19"]
    assert rows.read(RECORDING).startswith('{"format": 2}')
    assert report(rows)["decisions"]["spam"]["accuracy"] == 0.8
    assert "3 verdicts would flip" in rows.ok("eval", "--model", "jev-1.15.0").out
    rows.replace(SPEC, "1.14.0", "1.15.0")
    assert report(rows)["decisions"]["spam"]["accuracy"] == 0.95
    assert [request.body["model"] for request in stub.requests] == ["jev-1.15.0"] * 20


@pytest.mark.parametrize("has_usage", [True, False])
def test_pinning_back_pays_for_nothing(rows, stub, has_usage):
    if not has_usage:
        without_usage(rows)
    for old, new in (("1.14.0", "1.15.0"), ("1.15.0", "1.14.0")):
        rows.replace(SPEC, old, new)
        rows.ok("eval")
    assert len(stub.requests) == 20


def test_other_models_answers_go_with_their_question(rows):
    rows.ok("eval", "--model", "jev-1.15.0")
    rows.replace(SPEC, "Is it spam?", "Is it junk?")
    rows.ok("eval")
    header, *answers = rows.read(RECORDING).splitlines()
    assert (header, len(answers)) == ('{"format": 1}', 20)


def test_pinning_the_build_behind_an_alias_reuses_its_answers(rows, stub):
    stub.model = "jev-1.15.0"
    rows.ok("eval", "--model", "jev-latest")
    rows.replace(SPEC, "1.14.0", "1.15.0")
    assert "reusing 20 answers" in rows.ok("eval").err
    rows.ok("compile")
    assert (len(stub.requests), rows.errors()) == (20, [])


def test_union_merge_of_the_two_formats_loses_nothing(rows, stub):
    rows.write(".gitattributes", "*.recording.jsonl merge=union\n")
    rows.commit()
    rows.git("switch", "-c", "candidate")
    rows.ok("eval", "--model", "jev-1.15.0")
    rows.commit()
    rows.git("switch", "main")
    rows.write("t.csv", rows.read("t.csv") + "\na,new 0.9,yes,yes,deny")
    rows.ok("eval")
    rows.commit()
    rows.git("merge", "candidate")
    assert rows.errors() == []
    stub.requests.clear()
    rows.ok("eval", "--model", "jev-1.15.0")
    assert [request.body["state"] for request in stub.requests] == ["new 0.9"]


def test_live_drift_is_in_json_and_a_row_fails_only_through_a_bar(rows, stub):
    stub.answers = lambda id, question, state: float(
        state.replace(">1</b> 0.9", " 0.1").split()[-1]
    )
    (spec,) = json.loads(rows.ok("check", "--live", "--format", "json").out)["specs"]
    assert spec["flipped"] == ["r1"]
    assert spec["decisions"]["spam"] == {
        "mean_drift": 0.04,
        "max_drift": 0.8,
        "max_case": "r1",
        "recorded_accuracy": 0.8,
        "live_accuracy": 0.75,
    }
    set_bars(rows, "{decisions: {spam: {min_accuracy: 0.8}}}")
    assert rows.errors("--live") == ["broken-bar"]


def test_page_opens_with_what_decides_and_escapes_the_mistakes(rows):
    set_bars(rows, "{decisions: {spam: {min_accuracy: 0.8, max_escalation: 0.1}}}")
    assert rows.jevc("eval", "--html", "report.html").code == 1
    page = rows.read("report.html")
    parts = [
        "Bars that hold: 1 of 2",
        "Weakest decision: spam",
        "baseline 90.0%",
        "Confident mistakes: 1<",
        "&lt;b&gt;15&lt;/b&gt; 0.9",
        "All figures",
        "Dashed lines",
    ]
    assert sorted(parts, key=page.index) == parts


def test_page_names_levels_and_mentions_no_threshold_that_it_does_not_draw(project, stub):
    decision = "{kind: score, instructions: How bad?, criteria: [Harmless, Fatal]}"
    entry = "{file: t.csv, state: a, labels: {harm: b}}"
    spec = f"version: 1\nrecording: r.jsonl\ncases: [{entry}]\ndecisions:\n  harm: {decision}\n"
    project.write(SPEC, spec.replace("How bad?", '"How bad?"'))
    project.write("t.csv", "a,b\nOne,0\nTwo,1\n")
    stub.answers = {}
    project.ok("eval", "--html", "report.html")
    page = project.read("report.html")
    assert "1 Fatal" in page
    assert "threshold" not in page
