"""A model alias where a pinned build belongs."""

from collections.abc import Iterator
from dataclasses import replace

from jevc.findings.model import Check, Finding
from jevc.lint.rule import LintRule, Page
from jevc.spec.model import Spec
from jevc.wire.models import is_alias, is_jev
from jevc.wire.questions import DEFAULT_MODEL

CHECK = Check(
    "floating-model",
    "The model is an alias such as `jev-latest`. An error beside a recording, else a warning.",
    adjustable=True,
)


def find(spec: Spec) -> Iterator[Finding]:
    program = spec.program
    model = program.model
    if not is_alias(model):
        return
    named: set[str] = set()
    for rule in program.rules.values():
        named.update(rule.evidence)
    decisions = program.decisions.values()
    if any(decision.mapped or decision.id in named or not program.rules for decision in decisions):
        message = f"`{model}` is an alias, so answers can change with no edit to this project"
        help = f"pin a build, such as `{DEFAULT_MODEL}`" if is_jev(model) else "pin a build"
        found = CHECK.at(spec.document.locate("model"), message, help)
        yield found if spec.recording else replace(found, severity="warning")


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="Thresholds and recorded answers belong to one build. When the alias moves, `check` "
        "still passes on the old answers while your program gets new ones. To try a newer model, "
        "keep the pin and run `jevc check --live --model NAME`.",
        misfires="A gateway may offer the model under an alias only. Lower the rule with "
        "`lint: {floating-model: warning}`. A spec that never asks a question is not reported.",
        bad="""\
model: jev-latest
decisions:
  adds_secret: {kind: noul, instructions: "Does `content` hold a real credential?"}
""",
        good=f"""\
model: {DEFAULT_MODEL}
decisions:
  adds_secret: {{kind: noul, instructions: "Does `content` hold a real credential?"}}
""",
    ),
)
