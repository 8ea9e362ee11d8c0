"""Every code target, run by its real consumer, means what `jevc.evaluate` means."""

import functools
import json
import shutil

import httpx
import pytest

import jevc
from jevc.cli.claude_hook import decide
from jevc.emit.code import reducer, sdk
from jevc.emit.registry import TARGETS
from jevc.emit.target import Job
from jevc.files.naming import REDUCER
from jevc.program.checkpoints import at_checkpoint, call_program
from jevc.program.evaluation import conclude, unanswerable
from jevc.program.result import result_of
from tests.emit.code import support
from tests.emit.code.support import CODE_TARGETS, CONSUMERS
from tests.emit.code.trials import (
    AWKWARD,
    GROUPS,
    PROGRAMS,
    USAGE,
    about_changes,
    seeded,
    trials_of,
)
from tests.support.machine import program
from tests.support.stub import Fault, Stub

TRIALS = {trial.state["command"]: trial for group in GROUPS.values() for trial in group}
FIELDS = ("verdict", "rules", "reason", "escalate", "value", "model", "usage")
FAILED = "jevc could not check this call"

imported = functools.cache(support.imported)


def summary(result):
    return json.loads(json.dumps({field: getattr(result, field) for field in FIELDS}))


def reply(request):
    trial = TRIALS[request.body["state"]["command"]]
    answers = {
        id: answer for id, answer in trial.answers.items() if id in request.body["questions"]
    }
    return trial.fault or Fault(200, {"model": "jev-1.14.0", "answers": answers, "usage": USAGE})


def for_each_trial(function):
    def drive(folder, trials, stub, monkeypatch):
        def outcome(trial):
            try:
                return function(folder / trial.program, trial, stub, monkeypatch)
            except (jevc.JevcError, ValueError) as error:
                return {"raised": str(error)}

        return [outcome(trial) for trial in trials]

    return drive


def reduced(folder, trial, answers):
    module = imported(folder / REDUCER)
    skipped = module.unanswerable(trial.state)
    return {"verdict": module.reduce(answers, trial.matches, skipped=skipped)}


@for_each_trial
def by_reducer(folder, trial, *_):
    return reduced(folder, trial, trial.answers)


def by_json(folder, trials, stub, monkeypatch):
    @for_each_trial
    def posted(folder, trial, *_):
        body = json.loads((folder / "request.json").read_bytes()) | {"state": trial.state}
        return reduced(folder, trial, http.post("/v1/systemone", json=body).json()["answers"])

    with httpx.Client(base_url=stub.url) as http:
        return posted(folder, trials, stub, monkeypatch)


@for_each_trial
def by_python(folder, trial, *_):
    outcome = imported(folder / "wiring.py").run(trial.state, pytest.fail)
    return summary(outcome.result) | {"verdict": outcome.verdict}


@for_each_trial
def by_hook(folder, trial, _, monkeypatch):
    payload = {"tool_name": "Bash", "tool_input": trial.state, "cwd": str(folder)}
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(folder))
    verdict, reason = decide(imported(folder / "claude_hook.py").PROGRAM, payload)
    if verdict == "ask" and reason.startswith(FAILED):
        return {"raised": reason}
    if not PROGRAMS[trial.program].rules:
        return {"verdict": None if verdict == "allow" else verdict}
    result = expected(trial)
    assert result.advisories or reason.startswith(result.reason or "No rule")
    return {"verdict": verdict}


def calls(trials):
    return json.dumps([trial[:3] for trial in trials])


def by_langchain(folder, trials, stub, _):
    script = CONSUMERS / "drive_langchain.py"
    return json.loads(support.run_with_langchain(script, folder, stub, calls(trials)))


def by_node(target, folder, trials, stub, _):
    support.tsc(folder, *{f"{trial.program}/{target}.ts" for trial in trials})
    command = [program("node"), shutil.copy(CONSUMERS / "drive.mjs", folder), target]
    done = support.run(*command, cwd=folder, env=stub.environment, stdin=calls(trials))
    return json.loads(done.stdout)


DRIVERS = {
    "reducer": by_reducer,
    "json": by_json,
    "python": by_python,
    "sdk": functools.partial(by_node, "sdk"),
    "ai-sdk": functools.partial(by_node, "ai-sdk"),
    "langchain": by_langchain,
    "claude-hook": by_hook,
}
WITHOUT_A_CLIENT = ("reducer", "json")  # their caller reads the response and supplies the state


WITHOUT_ADVICE = (*WITHOUT_A_CLIENT, "sdk", "ai-sdk")


def expected(trial, is_binding_only=False):
    compiled = PROGRAMS[trial.program]
    if is_binding_only:  # given the matches, so with no word on what in a shell line is unclear
        at_call, skipped = call_program(compiled), unanswerable(compiled, trial.state)
        return result_of(at_call, conclude(at_call, trial.matches, trial.answers, skipped))
    return jevc.evaluate(compiled, trial.state, answers=trial.answers)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("artifacts")
    for name, compiled in PROGRAMS.items():
        support.write_artifacts(folder / name, compiled)
    return folder


def test_every_code_target_has_a_driver():
    libraries = {name for name, target in TARGETS.items() if not target.places}
    assert DRIVERS.keys() == {"reducer", "claude-hook", *libraries} == {"reducer", *CODE_TARGETS}


@pytest.mark.parametrize("target", DRIVERS)
@pytest.mark.slow
def test_target_agrees_with_evaluate_and_raises_on_bad_answers(target, folder, monkeypatch):
    file = TARGETS[target].file_name if target in TARGETS else REDUCER
    trials = [trial for trial in TRIALS.values() if (folder / trial.program / file).exists()]
    if target in WITHOUT_A_CLIENT:
        trials = [trial for trial in trials if not trial.fault and trial.program != "blind"]
    if target == "claude-hook":  # with no rules it asks nothing
        trials = [trial for trial in trials if not PROGRAMS[trial.program].decoder]
    with Stub(intercept=reply) as stub:
        outcomes = DRIVERS[target](folder, trials, stub.use(monkeypatch), monkeypatch)

    assert {"awkward", "kinds", "random1"} <= {trial.program for trial in trials}
    sent = {request.body["state"]["command"]: request.body for request in stub.requests}
    faults = {}
    for trial, outcome in zip(trials, outcomes, strict=True):
        label = trial.state["command"]
        if not trial.is_sound:
            if "raised" not in outcome:
                faults[label] = f"accepted: {outcome}"
            continue
        result = expected(trial, target in WITHOUT_ADVICE)
        if outcome.pop("model", None):
            assert outcome.pop("usage") == USAGE and label in sent
        if outcome != {field: summary(result).get(field) for field in outcome}:
            faults[label] = f"{outcome} is not {summary(result)}"
        elif target != "reducer":
            asked = [
                id for id, decided in result.decisions.items() if decided.answer or target == "json"
            ]
            assert_asked(sent.get(label), trial, asked, sdk.sent_order if target == "sdk" else list)
    assert not faults, "\n".join(f"{label}: {fault}" for label, fault in faults.items())


def assert_asked(body, trial, ids, order):
    """Exactly these questions, word for word, with their options in order."""
    if not ids:
        assert body is None
        return
    questions = {id: PROGRAMS[trial.program].decisions[id].question for id in ids}
    assert body == {"model": "jev-1.14.0", "state": trial.state, "questions": questions}
    for id, question in questions.items():
        if question["type"] == "choice":
            assert list(body["questions"][id]["criteria"]) == order(question["criteria"])


def test_the_trials_reach_every_verdict_and_every_awkward_rule():
    results = [expected(trial) for trial in GROUPS["random"]]
    assert {"deny", "ask", "allow", None} <= {result.verdict for result in results}
    assert any((result.reason or "").startswith("Cannot tell") for result in results)
    assert {id for trial in GROUPS["awkward"] for id in expected(trial).rules} == set(AWKWARD)


@pytest.mark.parametrize("generate", [seeded, about_changes])
@pytest.mark.slow
def test_reducer_agrees_with_the_call_checkpoint_on_many_more_programs(generate):
    for seed in range(100, 250):
        compiled, module = generate(seed), {}
        exec(reducer.render(Job(compiled, "x.jevc.yaml")), module)
        at_call = at_checkpoint(compiled, "call")
        for trial in trials_of(f"random{seed}", compiled, 10):
            skipped = module["unanswerable"](trial.state)
            asked = module["to_ask"](trial.matches, skipped=skipped)
            answers = {id: trial.answers[id] for id in asked}
            result = conclude(at_call, trial.matches, answers, unanswerable(at_call, trial.state))
            assert list(asked) == list(result.answers)
            assert module["reduce"](answers, trial.matches, skipped=skipped) == result.verdict
