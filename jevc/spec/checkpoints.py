"""The steps that a spec names, and whether each of its rules has somewhere to run."""

from collections.abc import Container, Iterator, Mapping
from itertools import chain, product

from jevc.findings.catalog.spec import BROKEN_PATTERN, NO_CHECKPOINT, UNSEEN_CHECKPOINT
from jevc.findings.wording import listed, suggest
from jevc.program.checkpoints import (
    CHANGE_FIELDS,
    CHECKPOINTS,
    FILE_KEYS,
    change_field,
    checkpoints_of,
    new_keys,
    seen_at,
)
from jevc.program.model import TOOL_CALL, Pattern, Program, Rule, Step
from jevc.spec.collector import Collector
from jevc.spec.syntax import SpecShape

_SET_STATE = f"set `state: {TOOL_CALL}`"
_WITHOUT_COMMAND = (
    "leave out `command`, and write `at: [commit, merge]`; "
    "for a step, name the files in `after_changes_to`"
)

# Commands that pass a change on, and the keys that such a call does not show.
_UNSHOWN_BY = {
    "git add": (*FILE_KEYS, *CHANGE_FIELDS),
    "git commit": FILE_KEYS,
    "git merge": (*FILE_KEYS, *CHANGE_FIELDS),
    "git push": (*FILE_KEYS, *CHANGE_FIELDS),
    "gh pr": (*FILE_KEYS, "commit.message", "commit.author"),
}


def written_step(
    id: str,
    shape: SpecShape,
    patterns: Mapping[str, Pattern],
    broken: Container[str],
    collector: Collector,
) -> Step:
    written = shape.patterns[id].missing_step
    assert written
    keys = ("patterns", id, "missing_step", "step")
    step = patterns.get(written.step)
    if step is None and written.step not in broken:
        help = suggest(written.step, patterns.keys() - {id})
        if len(patterns) == 1:
            help = "add a pattern that matches the step, such as `{command: make test}`"
        collector.add(
            BROKEN_PATTERN, keys, f"`{id}`: the step `{written.step}` is no pattern", help
        )
    elif step and (new_keys(step) or shape.patterns[step.id].missing_step):
        message = f"`{id}`: the step `{step.id}` is about a change, and a step is a tool call"
        collector.add(BROKEN_PATTERN, keys, message, "match it with `command`, `reads` or `tool`")
    return Step(step or Pattern(written.step), tuple(written.after_changes_to))


def check_checkpoints(shape: SpecShape, program: Program, collector: Collector) -> None:
    sections = {id: section for section, id, _ in shape.entries()}
    if program.state != TOOL_CALL:
        _refuse_new_keys(program, sections, collector)
        return
    for id, rule in program.rules.items():
        here = checkpoints_of(program, rule)
        unseen = [name for name in rule.at if name not in here]
        if not here:
            message = f"`{id}` would be checked nowhere\n{_where_seen(program, rule)}"
            keys = (sections[id], id, "at") if rule.at else (sections[id], id)
            collector.add(NO_CHECKPOINT, keys, message, _way_out(program, rule))
        elif unseen:
            message = f"`{id}` is not checked at {listed(unseen)}\n{_where_seen(program, rule)}"
            collector.add(
                UNSEEN_CHECKPOINT, (sections[id], id, "at"), message, _way_out(program, rule)
            )
        for command, key in _unshown(program, rule) if here else ():
            message = f"`{id}` lets a plain `{command}` pass, since that call does not show `{key}`"
            collector.add(UNSEEN_CHECKPOINT, (sections[id], id), message, _WITHOUT_COMMAND)


def _unshown(program: Program, rule: Rule) -> Iterator[tuple[str, str]]:
    """For each clause that wants a command together with what it never shows: those two."""
    for clause in rule.when:
        wanted = [condition.id for condition in clause if condition.value is True]
        patterns = list(filter(None, map(program.patterns.get, wanted)))
        commands = chain.from_iterable(pattern.command for pattern in patterns)
        keys = chain.from_iterable(map(new_keys, patterns))
        for command, key in product(commands, keys):
            if key in _UNSHOWN_BY.get(" ".join(command.split()[:2]), ()):
                yield command, key
                break


def _refuse_new_keys(program: Program, sections: Mapping[str, str], collector: Collector) -> None:
    """In any other state, `commit.message` is a field like the rest."""
    for id, pattern in program.patterns.items():
        keys = [key for key in new_keys(pattern) if not change_field(key)]
        if keys:
            message = f"`{id}`: `{keys[0]}` is about a coding agent's work, which this state is not"
            collector.add_at_key(BROKEN_PATTERN, ("patterns", id, keys[0]), message, _SET_STATE)
    for id, rule in program.rules.items():
        if set(rule.at) - {"call"}:
            message = f"`{id}` has `at`, and this state is judged only where you evaluate it"
            collector.add(NO_CHECKPOINT, (sections[id], id, "at"), message, _SET_STATE)


def _where_seen(program: Program, rule: Rule) -> str:
    lines = []
    for id in rule.evidence:
        seen = seen_at(program.patterns.get(id) or program.decisions[id])
        names = listed(name for name in CHECKPOINTS if name in seen)
        lines.append(f"`{id}` is seen at {names}" if seen else f"no checkpoint sees all of `{id}`")
    return "\n".join(lines)


def _way_out(program: Program, rule: Rule) -> str:
    possible = checkpoints_of(program, rule._replace(at=CHECKPOINTS))
    if possible:
        return f"keep `at` within {listed(possible)}"
    return "use tests that one checkpoint sees together: `changes` in place of `writes`, say"
