"""Two branches that each lift a rule, merged by git."""

import re

import pytest
import yaml

from tests.support.guard import CASES, SPEC, apply, ban, case


def lift_on_branch(project, tool, above):
    statement = f"Never run `{tool} apply`."
    project.git("checkout", "--quiet", "-b", tool, "main")
    project.replace("AGENTS.md", above, f"- {statement}\n{above}")
    response = ban(f"{tool}_apply", f"{tool} apply", statement)
    response["cases"].append(case(f"{tool}-plan", f"{tool} plan", "allow"))
    assert apply(project, response).code == 0
    project.commit()


@pytest.mark.parametrize(
    "tools", [("ansible", "terraform"), ("helm", "tofu"), ("kubectl", "cdk")], ids="-".join
)
def test_spec_and_cases_merge_cleanly(guarded, tools):
    guarded.write(".gitattributes", "*.jevc.lock merge=union\n")
    guarded.commit()
    lift_on_branch(guarded, tools[0], above="- Write short")
    lift_on_branch(guarded, tools[1], above="- Never deploy")
    guarded.git("merge", "--no-edit", tools[0])
    guarded.ok("compile")
    assert guarded.findings() == []
    assert len(yaml.safe_load(guarded.read(SPEC))["patterns"]) == 4
    assert len(yaml.safe_load(guarded.read(CASES))["cases"]) == 7


def test_conflict_between_neighbours_is_resolved_as_the_manual_says(guarded):
    guarded.write(".gitattributes", "*.jevc.lock merge=union\n")
    guarded.commit()
    lift_on_branch(guarded, "tofu", above="- Write short")
    lift_on_branch(guarded, "terraform", above="- Never deploy")
    assert "CONFLICT" in guarded.git("merge", "tofu", check=False).out
    guarded.git("checkout", "--conflict=diff3", SPEC, CASES)
    for path in (SPEC, CASES):
        guarded.write(path, re.sub(r"(?m)^[<|=>]{7}.*\n", "", guarded.read(path)))
    guarded.ok("compile")
    assert guarded.findings() == []
    assert len(yaml.safe_load(guarded.read(CASES))["cases"]) == 7


def test_new_case_does_not_part_a_case_from_its_comment(guarded):
    guarded.replace(CASES, "  - id: ship", "  # From the outage.\n  - id: ship")
    assert apply(guarded, {"cases": [case("list", "ls", "allow")]}).code == 0
    text = guarded.read(CASES)
    assert text.index("id: list") < text.index("  # From the outage.\n  - id: ship")
