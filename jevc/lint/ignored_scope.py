"""A rule that reaches further than the file that states it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile

from jevc.files import globs
from jevc.findings.model import Finding
from jevc.findings.wording import listed
from jevc.lint.citations import citations
from jevc.lint.rule import LintRule, Page, required_patterns, warning
from jevc.program.checkpoints import change_field, checkpoints_of
from jevc.program.model import TOOL_CALL, Condition, Pattern, Program
from jevc.spec.model import Spec

CHECK = warning(
    "ignored-scope",
    "A rule applies everywhere, though its prompt is about one folder or one kind of file.",
)

_PLACE_KEYS = ("cwd", "writes", "reads", "args", "changes", "creates", "deletes")
_EVERYTHING = ("**", "**/*", "*", ".")


def find(spec: Spec) -> Iterator[Finding]:
    program = spec.program
    scopes = {file.path: file.scope for file in spec.prose.files}
    if program.state != TOOL_CALL or not any(scopes.values()):
        return
    cited = citations(spec)
    for id, rule in program.rules.items():
        files = list(dict.fromkeys(source.location.file for source in cited.get(id, {}).values()))
        scope = _shared_scope([scopes[file] for file in files])
        folders = [_folder(glob) for glob in scope]
        if scope and not all(_is_limited(program, clause, folders) for clause in rule.when):
            message = f"`{id}` is not limited to {listed(scope)}, the scope of {listed(files)}"
            is_about_calls = checkpoints_of(program, rule) == ("call",)
            yield CHECK.at(spec.locate(id), message, _help(scope, folders, is_about_calls), id)


def _shared_scope(scopes: Sequence[Sequence[str]]) -> list[str]:
    """Empty if any of them is about every file."""
    return _included(chain(*scopes)) if all(scopes) else []


def _included(written: Iterable[str]) -> list[str]:
    return [glob for glob in written if not glob.startswith("!")]


def _is_limited(program: Program, clause: Sequence[Condition], folders: Sequence[str]) -> bool:
    return any(_keeps_to(folders, pattern) for pattern in required_patterns(program, clause))


def _keeps_to(folders: Sequence[str], pattern: Pattern) -> bool:
    if pattern.field in ("path", "cwd"):
        return True
    if "" in folders and _fits_any_kind_of_file(pattern):
        return True
    places = [getattr(pattern, key) for key in _PLACE_KEYS]
    if pattern.missing_step:
        places.append(pattern.missing_step.after_changes_to)
    for written in places:
        wanted = _included(written)
        if wanted and all(_is_inside(glob, folders) for glob in wanted):
            return True
    return False


def _fits_any_kind_of_file(pattern: Pattern) -> bool:
    """`**/*.py` cannot narrow a command or a commit's message, and `language` narrows by kind."""
    is_command = pattern.command or pattern.flags or pattern.all_flags
    return bool(is_command or pattern.language or change_field(pattern.field or ""))


def _is_inside(glob: str, folders: Sequence[str]) -> bool:
    if glob in _EVERYTHING:
        return False
    routes = [parsed.route for parsed in globs.parse((glob,))]
    outer = [globs.route(folder) for folder in folders]
    return all(any(globs.covers(folder, route) for folder in outer) for route in routes)


def _folder(glob: str) -> str:
    """The part that names folders: `apps/*/src` of `apps/*/src/**/*.ts`."""
    *names, last = glob.split("/")
    if "*" not in last:
        names.append(last)
    return "/".join(takewhile(lambda name: name != "**" and "{" not in name, names))


def _help(scope: Sequence[str], folders: Sequence[str], is_about_calls: bool) -> str:
    written = ", ".join(map(repr, scope))
    if not is_about_calls:
        return f"add `changes: [{written}]` to its pattern, or it judges everyone's work everywhere"
    for_files = f"`writes: [{written}]`"
    if "" in folders:
        return f"require a pattern with {for_files}"
    for_commands = f"`cwd: [{', '.join(dict.fromkeys(folders))}]`"
    return f"limit its pattern: {for_commands} for a command, or paths within {for_files}"


RULE = LintRule(
    CHECK,
    find,
    Page(
        why="A host applies a nested instruction file to its own folder, and a file with globs in "
        "its front matter to those paths. jevc never applies that scope by itself, and paths in "
        "patterns start at the root. So a ban meant for one package can stop the whole repository, "
        "or guard `dist` at the root in place of the package's own. A rule on the change, such "
        "as `adds`, then stops people's commits too.",
        misfires="A nested file may state a rule for the whole repository. Waive the rule there, "
        "or move the sentence to the root file.",
        bad="""\
prompts: [macos/AGENTS.md]
state: tool-call
patterns:
  zig_build:
    command: zig build
    then: deny
    source: Do not use `zig build`.
""",
        good="""\
prompts: [macos/AGENTS.md]
state: tool-call
patterns:
  zig_build:
    command: zig build
    cwd: [macos]
    then: deny
    source: Do not use `zig build`.
""",
        files={"macos/AGENTS.md": "Do not use `zig build`.\n"},
    ),
)
