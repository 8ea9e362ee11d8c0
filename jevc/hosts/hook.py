"""What a hook has to say on a host's payload."""

import os
import re
from collections.abc import Sequence

from jevc.errors import JevcError, ProgramError, StateError
from jevc.hosts.protocol import Dialect, Moment, Payload
from jevc.hosts.state import named_fields, placed_call, session_of, working_folder
from jevc.matching import checkout
from jevc.program.evaluation import Conclusion
from jevc.program.model import Pattern, Program
from jevc.session import guard
from jevc.session.calls import ToolCall

VERDICTS = ("deny", "ask", "allow")
Answer = tuple[str, str]  # an outcome, and what to say

_STRICTEST_FIRST = ("deny", "failure", "ask", "send back", "note", "allow")
_APPROVAL = re.compile(r"""jevc-approved\s*[:=][\s"'`\\]*[\w$]""", re.IGNORECASE)


def answer(
    program: Program, dialect: Dialect, moment: Moment, payload: Payload, protected: Sequence[str]
) -> Answer:
    if not program.rules:
        return "allow", ""
    session = session_of(payload)
    if moment == "stop":
        return _at_stop(program, payload, session)
    if moment == "after":
        if dialect.ended_well(payload):
            for call in dialect.calls(payload):
                guard.after_call(*placed_call(program, call, working_folder(payload)), session)
        return "allow", ""
    request = dialect.request(payload) if "request" in named_fields(program) else None
    answers = []
    for call in dialect.calls(payload):
        local, call = placed_call(program, call, working_folder(payload))
        if request:
            call.state["request"] = request
        answers.append(_before_call(local, call, session))
        answers += _objections(local, call, protected)
    return strictest(answers)


def protected_globs(paths: Sequence[str], folder: str, root: str | None) -> list[str]:
    """A path that starts with `./` is from the script's folder, and any other from the root."""
    globs = []
    for path in paths:
        if path.startswith("./"):
            path = checkout.from_root(os.path.join(folder, path), root or folder)
        globs.append(re.sub(r"[*?\[\]{}\\]|^!", r"\\\g<0>", path))
    return globs


def _before_call(program: Program, call: ToolCall, session: str) -> Answer:
    """A failure is an answer too, since another file of the same patch may be denied."""
    try:
        result = guard.before_call(program, call, session)
        if result.verdict not in VERDICTS:
            raise ProgramError("the verdict is none that a hook can give; run `jevc compile`")
    except JevcError as error:
        return "failure", str(error)
    if result.verdict == "allow" and result.advisories:
        return "note", _advice(program, result)
    lines = [result.reason or f"No rule of `{program.name}` allows this."]
    for id in result.rules:
        lines += program.rules[id].source_lines
    return result.verdict, "\n".join(lines)


def _objections(program: Program, call: ToolCall, protected: Sequence[str]) -> list[Answer]:
    """What an agent may not do by itself, whatever the rules are."""
    objections = []
    if any(_APPROVAL.search(str(call.state.get(field))) for field in ("command", "content")):
        objections.append(
            ("ask", "A `Jevc-Approved:` line waives a rule, which is for the user to do.")
        )
    if protected and _surely_writes(program, call, tuple(protected)):
        text = "This changes jevc's own rules or their hook, which is for the user to approve."
        objections.append(("ask", text))
    return objections


def _surely_writes(program: Program, call: ToolCall, wanted: tuple[str, ...]) -> bool:
    from jevc.matching.patterns import match

    truth = match(Pattern("protect", writes=wanted), call.state, program.root, program.checkouts)
    if truth is not None or program.root is None or "*" not in call.state.get("command", ""):
        return bool(truth)
    # The disk settles what a glob leaves open, as in `rm .claude/*`.
    from jevc.changes.shown import Sight, shown_files
    from jevc.files import globs
    from jevc.matching.call import Call
    from jevc.session.worktree import Worktree

    shown = shown_files(Call.of(program, call.state), Sight(Worktree(program.root)))
    return any(globs.matches(wanted, file.path) for file, _ in shown)


def strictest(answers: Sequence[Answer]) -> Answer:
    if not answers:
        raise StateError("the hook's input holds no call")
    outcome = min((outcome for outcome, _ in answers), key=_STRICTEST_FIRST.index)
    texts = [text for other, text in answers if other == outcome]
    return outcome, "\n".join(dict.fromkeys(texts))


def _at_stop(program: Program, payload: Payload, session: str) -> Answer:
    if payload.get("status") in ("aborted", "error"):  # the agent did not choose to end
        return "allow", ""
    folder = working_folder(payload)
    root = checkout.root_for(folder, program.root or folder)
    findings = guard.at_stop(program._replace(root=root), session)
    if not findings:
        return "allow", ""
    return "send back", "\n".join(
        ["Before you finish, see to this, or tell the user why not:", *findings]
    )


def _advice(program: Program, result: Conclusion) -> str:
    lines = ["This call goes ahead, but mind this advice."]
    for id in result.advisories:
        lines += [program.rules[id].explanation, *program.rules[id].source_lines]
    return "\n".join(lines)
