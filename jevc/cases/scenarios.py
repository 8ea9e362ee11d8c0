"""Cases that are more than one state: a `change`, and the calls that came `earlier`."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from jevc.files.document import Key, Plain, typed
from jevc.files.shapes import Before, Shape, declare
from jevc.program.change import Change, Commit, FileChange, PullRequest, Texts, by_path, no_text
from jevc.program.model import Program
from jevc.program.plan import Plan
from jevc.runtime.plan import check_state, plans
from jevc.spec.scalars import ITEMS, SECTION, Text

if TYPE_CHECKING:
    from jevc.changes.steps import Rehearsal

Mistake = tuple[tuple[Key, ...], str, str]  # the keys within the case, a message, help


def _whole_text(value: Any) -> Any:
    """It may be empty, and it is never a number."""
    if isinstance(value, Plain):
        return None if typed(value) is None else str(value)
    return value


WholeText = Annotated[str | None, Before(_whole_text)]


class FileShape(Shape):
    before: WholeText = declare(None, "Leave it out for a new file.")
    after: WholeText = declare(None, "Leave it out for a deleted file.")
    from_: Text | None = declare(None, alias="from", description="The old path of a renamed file.")


class PullRequestShape(Shape):
    title: WholeText = ""
    body: WholeText = ""
    labels: Annotated[list[Text], ITEMS] = declare([])


class ChangeShape(Shape):
    files: Annotated[dict[str, Annotated[FileShape, SECTION]], SECTION] = declare({})
    message: WholeText = None
    author: Text | None = declare(None, "As in `Name <address>`.")
    branch: Text | None = None
    pull_request: PullRequestShape | None = None


class Scenario(NamedTuple):
    at: str = "call"
    change: ChangeShape | None = None
    earlier: tuple[Any, ...] = ()  # the states of calls that ended well, in order


ONE_STATE = Scenario()


def scenario_mistakes(scenario: Scenario, has_state: bool) -> Iterator[Mistake]:
    change = scenario.change
    if has_state and change:
        yield ("change",), "has both `state` and `change`", "make two cases of it"
    elif has_state and scenario.at != "call":
        yield ("at",), "has a `state`, which only `call` sees", "remove `at`, or write a `change`"
    elif scenario.at == "call" and not has_state and not (change and change.files):
        yield ("at",), "has no call to judge", "give it a `state`, or a `change` with `files`"
    elif scenario.at in ("commit", "merge") and (scenario.earlier or not change):
        yield ("at",), f"needs a `change` and no `earlier` at `{scenario.at}`", "write `at: stop`"
    for path, file in change.files.items() if change else ():
        for name in filter(None, (path, file.from_)):
            if {"", ".", ".."}.intersection(name.split("/")) or "\\" in name:
                help = "write it from the root, with `/` and no `.` or `..`"
                yield ("change", "files", path), f"names `{name}`, as git never would", help


def scenario_plans(program: Program, state: Any, scenario: Scenario) -> list[Plan]:
    """At least one. Raises StateError."""
    from jevc.changes.shown import Sight
    from jevc.changes.steps import Rehearsal

    session = Rehearsal(program)
    change = _change(scenario.change) if scenario.change else Change(())
    if scenario.at == "stop":
        session.add_files(change.files)
    for call in scenario.earlier:
        session.add_call(check_state(program, call))
    if scenario.at != "call":
        if scenario.at == "stop" and scenario.change is None:
            change = Change(session.files)
        return _plans_of_change(program, change, scenario.at, session)
    if scenario.change is None:
        return plans(program, state, Sight(is_missing=session.is_missing))
    planned = []
    for file in change.files:
        call = _as_call(file) | ({"branch": change.branch} if change.branch else {})
        planned += plans(program, call, Sight(None, [file], session.is_missing))
    return planned


def _plans_of_change(
    program: Program, change: Change, checkpoint: str, session: "Rehearsal"
) -> list[Plan]:
    from jevc.changes.subjects import subjects
    from jevc.program.checkpoints import at_checkpoint, with_rules

    planned = []
    for subject in subjects(program, change, checkpoint, session.is_missing):
        planned.append(subject.plan._replace(matches=dict(subject.plan.matches)))
    no_rules = with_rules(at_checkpoint(program, checkpoint), ())
    return planned or [Plan(no_rules, {}, {}, set(), ())]


def _change(shape: ChangeShape) -> Change:
    files = _files(shape.files)
    commits = None
    if shape.message is not None or shape.author is not None:
        commits = [Commit("", shape.message, shape.author, by_path(files))]
    pull_request = None
    if shape.pull_request:
        written = shape.pull_request
        pull_request = PullRequest(written.title or "", written.body or "", written.labels)
    return Change(files, commits, shape.branch, pull_request)


def _files(shapes: Mapping[str, FileShape]) -> Sequence[FileChange]:
    files = []
    for path, file in shapes.items():
        texts = Texts(file.before or "", file.after or "")
        status: Any = "modified"
        if file.from_:
            files.append(FileChange(file.from_, "deleted", no_text))
        if file.from_ or (file.before is None and file.after is not None):
            status = "created"
        elif file.after is None and file.before is not None:
            status = "deleted"
        files.append(FileChange(path, status, texts.themselves))
    return files


def _as_call(file: FileChange) -> dict[str, str]:
    """The call by which an agent would make this change."""
    from jevc.changes.files import ChangedFile

    if file.status == "deleted":
        return {"tool": "Bash", "command": f"rm -- {shlex.quote(file.path)}"}
    content = "".join(text for _, text in ChangedFile(file).added_parts)
    tool = "Write" if file.status == "created" else "Edit"
    return {"tool": tool, "path": file.path, "content": content}
