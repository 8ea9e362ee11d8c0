"""A change must not judge itself: the specs that may stop less than they did before it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jevc.analysis.widening import compare_past_widenings
from jevc.diff.printers import headlines
from jevc.diff.specs import SpecDiff, diff_project
from jevc.enforce.findings import ASK, Breach, Standing, standing_of_ask
from jevc.enforce.programs import Compiled, compiled_from
from jevc.enforce.work import Work
from jevc.files.source import Source
from jevc.findings.catalog.analysis import LOOSER_RULES
from jevc.findings.model import Finding, Location
from jevc.program.model import Program
from jevc.sources.discovery import find_specs
from jevc.sources.tree import IGNORE_FILE
from jevc.spec.loader import load_spec

_MOST_DETAILS = 3


class Loosening(NamedTuple):
    path: str  # a spec, or its compiled program
    paths: Sequence[str]  # a commit that touches one of these can approve it
    details: Sequence[str]
    is_stale: bool = False  # the program stops less than its own spec, which nothing can approve


def loosenings(old: Source, new: Source, scopes: Sequence[str]) -> Iterator[Loosening]:
    before, after = _compiled(old, scopes), _compiled(new, scopes)
    for diff in diff_project(old, new, scopes, compare_past_widenings):
        was, now = before.get(diff.moved_from or diff.path), after.get(diff.path)
        yield from _loosenings_of(diff, was, now, new)


def _loosenings_of(
    diff: SpecDiff, was: Compiled | None, now: Compiled | None, source: Source
) -> Iterator[Loosening]:
    paths = [diff.path, IGNORE_FILE]
    paths += [compiled.path for compiled in filter(None, (was, now))]
    if diff.may_be_looser:
        yield Loosening(diff.path, paths, headlines(diff)[:_MOST_DETAILS])
    elif was and not now:
        yield Loosening(was.path, paths, ["git no longer holds the compiled program."])
    if was and now and diff.outcome != "invalid" and _is_edited(was, now, source):
        yield Loosening(now.path, paths, ["It stops less than its spec does."], is_stale=True)


def _is_edited(was: Compiled, now: Compiled, source: Source) -> bool:
    """Whether it became looser, and not because its spec did."""
    if was.program == now.program or not _may_be_looser(was.program, now.program):
        return False
    written = load_spec(source, now.spec).program
    return written != now.program and _may_be_looser(written, now.program)


def _may_be_looser(old: Program, new: Program) -> bool:
    return compare_past_widenings(old, new).relation not in ("equivalent", "stricter")


def breach_of(loosening: Loosening, work: Work) -> Breach:
    name = LOOSER_RULES.name
    standing = standing_of_ask(name, loosening.paths, None, work)
    verdict, help = ASK, ", ".join(filter(None, ["restore them", standing.help]))
    if loosening.is_stale:
        standing, verdict, help = Standing("error"), "deny", "run `jevc compile`"
    elif work.checkpoint == "commit":
        # Changing the rule is the way past a `deny`, so the commit goes in.
        standing = Standing("warning", standing.details)
        help = f"before this is merged, {help}"
    headline = "this change may loosen the rules that judge it"
    message = "\n".join([headline, *loosening.details, *standing.details])
    return Breach(
        Finding(name, standing.severity, message, Location(loosening.path), help), verdict
    )


def _compiled(source: Source, scopes: Sequence[str]) -> dict[str, Compiled]:
    programs = compiled_from(source, find_specs(source, ["", *scopes]), or_skip=True)
    return {compiled.spec: compiled for compiled in programs}
