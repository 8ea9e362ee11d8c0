"""Our models of bouncer and toolgate, which cannot be installed: how each loads and decides."""

import json
import re
from pathlib import Path

from jevc.emit.policy.bouncer import holds
from tests.emit.code import support

_NUMBER = r"(\d+(?:\.\d+)?)"
_LOAD = """
import { readFileSync } from "node:fs";
import { parse } from "yaml";
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map((text) => parse(text))));
"""


def loaded(*texts):
    """By the YAML 1.2 parser that both hosts use."""
    folder = Path(support.node_tool("tsc")).parents[2]
    command = ["node", "--input-type=module", "--eval", _LOAD]
    return json.loads(support.run(*command, cwd=folder, stdin=json.dumps(texts)).stdout)


def bouncer(policy, state, answers):
    gate = policy["gate"]
    assert policy["mode"] == "guard" and gate["questions"] and "any" not in gate["questions"]
    names = [rule["name"] for rule in gate.get("hard_rules", [])]
    assert len(set(names)) == len(names)
    if state["tool"] not in gate["tools"]:
        return "allow"
    for rule in gate.get("hard_rules", []):
        assert rule["then"] in ("ask", "deny") and rule["when"] and all(rule["when"].values())
        if holds(rule["when"], state.get("command", "")):
            return rule["then"]
    *rules, last = gate["rules"]
    for rule in rules:
        [(id, test)] = rule["when"].items()
        assert id in gate["questions"]
        if _passes(answers[id], test["p"]):
            return rule["then"]
    return last["default"]


def _passes(answer, comparison):
    if between := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}", comparison):
        return float(between[1]) <= answer <= float(between[2])
    sign, number = re.fullmatch(rf"([<>]=?){_NUMBER}", comparison).groups()
    at = float(number)
    return {"<": answer < at, "<=": answer <= at, ">": answer > at, ">=": answer >= at}[sign]


def toolgate(policy, state, answers):
    assert not policy.keys() & {"gated_tools", "unattended"}  # its own protection stays
    text = re.sub(r"""['"\\]""", "", f"command\n{state.get('command', '')}\ndescription\nA step")
    for rule in policy.get("rules", []):
        test = rule["match"]
        is_tool = re.fullmatch(test["tool"], state["tool"])
        if is_tool and re.search(test.get("input_regex", ""), text, re.IGNORECASE):
            return rule["action"]
    if "questions" not in policy:  # toolgate's own are taken to find nothing
        return "allow"
    assert policy["include_task_context"] is False
    limits = policy["thresholds"]
    assert 0 <= limits["ask"] <= limits["deny"] <= 1
    highest = max(answers[id] for id in policy["questions"])
    return "deny" if highest >= limits["deny"] else "ask" if highest >= limits["ask"] else "allow"
