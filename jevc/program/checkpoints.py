"""Where each rule is checked: wherever all of its evidence is seen."""

from collections.abc import Iterable

from jevc.findings.wording import listed
from jevc.program.model import (
    TOOL_CALL,
    TOOL_CALL_FIELDS,
    Clauses,
    Decision,
    Pattern,
    Program,
    Rule,
    Step,
)
from jevc.wire.questions import backtick_paths

CHECKPOINTS = ("call", "stop", "commit", "merge")

FILE_KEYS = ("changes", "creates", "deletes", "adds", "removes", "adds_code", "language")
FILE_FIELDS = ("path", "content")  # what a decision is told of a changed file
CHANGE_FIELDS = (
    "commit.message",
    "commit.author",
    "pull_request.title",
    "pull_request.body",
    "pull_request.labels",
)

# The keys and the fields that concern a change or a step. All others are about a tool call.
_NEW_KEYS = {
    **dict.fromkeys(FILE_KEYS, CHECKPOINTS),
    "without_changes": ("stop", "commit", "merge"),
    "missing_step": ("call", "stop"),
}
_NEW_FIELDS = {"commit": ("call", "commit", "merge"), "pull_request": ("call", "merge")}
_SEEN_ON_A_FILE = ("tool", "branch", *FILE_FIELDS)


def new_keys(pattern: Pattern) -> list[str]:
    """Those about a change or a step. A field among them counts by its name: `commit.message`."""
    keys = [key for key in _NEW_KEYS if getattr(pattern, key)]
    if pattern.field and change_field(pattern.field):
        keys.append(change_field(pattern.field))
    return keys


def change_field(path: str) -> str:
    """The one of CHANGE_FIELDS that `path` leads into, or the empty string."""
    for field in CHANGE_FIELDS:
        if f"{path}.".startswith((f"{field}.", f"{field}[")):
            return field
    return ""


def call_part(pattern: Pattern) -> Pattern:
    """The pattern without its new keys."""
    part = pattern._replace(**{key: Pattern._field_defaults[key] for key in _NEW_KEYS})
    return without_field(part) if change_field(pattern.field or "") else part


def without_field(pattern: Pattern) -> Pattern:
    return pattern._replace(field=None, regex=None, not_regex=None, comparisons=())


def named_by(decision: Decision) -> set[str]:
    """The fields of a tool call or of a change that the question names."""
    fields = set()
    for path in backtick_paths(decision.question):
        if path in (*TOOL_CALL_FIELDS, "branch"):
            fields.add(path)
        elif change_field(path):
            fields.add(change_field(path))
    return fields


def subjects_of(program: Program, rule: Rule) -> set[str]:
    """The new keys of the rule's patterns, and the fields that its evidence names."""
    subjects = set()
    for id in rule.evidence:
        if id in program.decisions:
            subjects |= named_by(program.decisions[id])
        else:
            pattern = program.patterns[id]
            subjects.update(new_keys(pattern))
            if pattern.field and pattern.field.partition(".")[0] == "branch":
                subjects.add("branch")
    return subjects


def seen_at(evidence: Pattern | Decision) -> set[str]:
    if isinstance(evidence, Decision):
        return _question_seen_at(named_by(evidence))
    seen = set(CHECKPOINTS)
    for key in new_keys(evidence):
        seen.intersection_update(_NEW_KEYS.get(key) or _NEW_FIELDS[key.partition(".")[0]])
    return seen & {"call"} if _is_about_a_call(evidence) else seen


def _question_seen_at(fields: set[str]) -> set[str]:
    of_change = fields.intersection(CHANGE_FIELDS)
    if fields.difference(_SEEN_ON_A_FILE, of_change):
        return set() if of_change else {"call"}
    if not of_change:
        return set(CHECKPOINTS) if fields.intersection(FILE_FIELDS) else {"call"}
    seen = {"commit", "merge"}  # at `call` the model is sent the call itself
    for field in of_change:
        seen.intersection_update(_NEW_FIELDS[field.partition(".")[0]])
    return seen


def _is_about_a_call(pattern: Pattern) -> bool:
    part = call_part(pattern)
    if part.field and part.field.partition(".")[0] == "branch":
        part = without_field(part)
    return bool(part.tests())


def checkpoints_of(program: Program, rule: Rule) -> tuple[str, ...]:
    if program.state != TOOL_CALL:
        return ("call",)
    subjects = subjects_of(program, rule)
    is_new = not subjects.isdisjoint((*_NEW_KEYS, *CHANGE_FIELDS))
    if not is_new and not rule.at:
        return ("call",)
    evidence = [program.patterns.get(id) or program.decisions[id] for id in rule.evidence]
    seen = set(CHECKPOINTS).intersection(*map(seen_at, evidence))
    if "missing_step" in subjects:
        seen -= _not_for_a_step(rule, evidence, seen)
    if rule.at:
        seen.intersection_update(rule.at)
    elif "without_changes" in subjects:
        seen.discard("commit")  # the companion may come in the next commit
    return tuple(name for name in CHECKPOINTS if name in seen)


def _not_for_a_step(rule: Rule, evidence: Iterable[Pattern | Decision], seen: set[str]) -> set[str]:
    """Beside something that a call shows, a step is due at that call. Otherwise it is at `stop`."""
    if not any(map(_is_shown_by_a_call, evidence)):
        return {"call"}
    return {"stop"} if "call" in seen and not rule.at else set()


def _is_shown_by_a_call(evidence: Pattern | Decision) -> bool:
    if isinstance(evidence, Decision) or _is_about_a_call(evidence):
        return True
    return bool(set(new_keys(evidence)) - {"missing_step", "without_changes"})


def where_checked(program: Program, rule: Rule) -> str:
    """Such as "at call, merge"."""
    where = f"at {', '.join(checkpoints_of(program, rule))}"
    return f"{where}, as advice" if rule.advisory else where


def checkpoint_lines(program: Program) -> list[str]:
    """For the summary of `check`: the rules, by where they are checked."""
    if program.state != TOOL_CALL or not program.rules:
        return []
    if is_plain(program):
        return ["checked at call: every rule"]
    by_place: dict[str, list[str]] = {}
    for id, rule in program.rules.items():
        by_place.setdefault(where_checked(program, rule), []).append(id)
    return [f"checked {where}: {listed(ids)}" for where, ids in by_place.items()]


def is_plain(program: Program) -> bool:
    """Whether it is about one call or one state alone, and all of its rules are binding."""
    if "is_plain" not in program.memo:
        is_new = any(rule.at or rule.advisory for rule in program.rules.values())
        if program.state == TOOL_CALL and not is_new:
            is_new = any(map(new_keys, program.patterns.values()))
            for decision in program.decisions.values():
                is_new = is_new or not named_by(decision).isdisjoint(CHANGE_FIELDS)
        program.memo["is_plain"] = not is_new
    return bool(program.memo["is_plain"])


def rules_at(program: Program, checkpoint: str) -> list[Rule]:
    return [rule for rule in program.rules.values() if checkpoint in checkpoints_of(program, rule)]


def at_checkpoint(program: Program, checkpoint: str) -> Program:
    """The program as it is judged there. `otherwise` applies at `call` alone."""
    if checkpoint == "call" and is_plain(program):
        return program
    if checkpoint not in program.memo:
        rules = rules_at(program, checkpoint)
        if checkpoint == "call":
            rules = [_skipping_the_unshown(program, rule) for rule in rules]
        part = with_rules(program, rules)
        if checkpoint != "call":
            part = part._replace(otherwise=program.verdicts[-1], decoder=None)
        program.memo[checkpoint] = part
    narrowed: Program = program.memo[checkpoint]
    return narrowed


def binding(program: Program) -> Program:
    """Without its advisory rules."""
    rules = [rule for rule in program.rules.values() if not rule.advisory]
    return program if len(rules) == len(program.rules) else with_rules(program, rules)


def advising_entries(program: Program) -> set[str]:
    """The advisory rules, and the evidence that no other rule uses."""
    advising: set[str] = set()
    bound: set[str] = set()
    for rule in program.rules.values():
        (advising if rule.advisory else bound).update([rule.id, *rule.evidence])
    return advising - bound


def call_program(program: Program) -> Program:
    """What reducers and wirings carry."""
    return binding(at_checkpoint(program, "call"))


def with_rules(program: Program, rules: Iterable[Rule]) -> Program:
    """With these rules alone, their evidence, and the decisions that a schema's value needs."""
    by_id = {rule.id: rule for rule in rules}
    if program.rules and not by_id:
        # A program with no rules gives no verdict at all, so one stays and never holds.
        first = next(iter(program.rules.values()))
        by_id[first.id] = Rule(first.id, (), first.then, reason="It is not enforced here.")
    used: set[str] = set()
    for rule in by_id.values():
        used.update(rule.evidence)
    patterns = {id: pattern for id, pattern in program.patterns.items() if id in used}
    decisions = {}
    for id, decision in program.decisions.items():
        if id in used or decision.mapped or not program.rules:
            decisions[id] = decision
    return program._replace(rules=by_id, patterns=patterns, decisions=decisions)


def _skipping_the_unshown(program: Program, rule: Rule) -> Rule:
    """What a call does not show counts against the rule, since a later checkpoint will see it."""
    if program.state != TOOL_CALL:
        return rule

    def with_op(clauses: Clauses, op: str) -> Clauses:
        changed = []
        for clause in clauses:
            conditions = list(clause)
            for index, condition in enumerate(clause):
                pattern = program.patterns.get(condition.id)
                if pattern and new_keys(pattern) and not pattern.missing_step:
                    conditions[index] = condition._replace(op=op)
            changed.append(tuple(conditions))
        return tuple(changed)

    return rule._replace(when=with_op(rule.when, "surely"), unless=with_op(rule.unless, "maybe"))


def needs_after_call(program: Program) -> bool:
    """Whether a hook must hear how calls ended."""
    return bool(steps_of(program))


def steps_of(program: Program) -> list[Step]:
    return [pattern.missing_step for pattern in program.patterns.values() if pattern.missing_step]


def needs_stop(program: Program) -> bool:
    return not is_plain(program) and bool(rules_at(program, "stop"))


def about_the_file(program: Program, decisions: Iterable[str]) -> list[str]:
    """Those whose question names a file's path or text."""
    return [id for id in decisions if named_by(program.decisions[id]).intersection(FILE_FIELDS)]
