"""Prompts in memory, and the round of lifting, editing and checking them."""

from jevc.files.source import Overlay
from jevc.findings.model import Location
from jevc.prose.english.cues import cues_of, sentences_of
from jevc.prose.lock import Lock, read_lock, render_lock
from jevc.prose.prompts import read_prompts
from jevc.prose.quotes import Quote, resolve_quotes
from jevc.prose.residual import residual
from jevc.prose.review import review, unreviewed

LOCK = "prompts/guard.jevc.lock"


def load(files, *paths):
    """`files` is the text of AGENTS.md, or a map of path to text. All are prompts by default."""
    files = {"AGENTS.md": files} if isinstance(files, str | bytes) else files
    data = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    return read_prompts(Overlay(data), paths or list(files))


def reads_as_rule(statement):
    return any(cues_of(sentence, statement) for sentence in sentences_of(statement))


def quote(text, entry="rule", file=None, under=None):
    return Quote(entry, text, file, under, Location("prompts/guard.jevc.yaml", 7, 13))


def resolved(prose, quotes, lock=None):
    quotes = [quote(given) if isinstance(given, str) else given for given in quotes]
    return resolve_quotes(prose, lock or Lock(), quotes)


def parse_lock(text, path=LOCK):
    return read_lock(Overlay({path: text.encode()}), path)


def accept(prose, quotes, lock=None, mode="rules", only=None):
    """The lock's text after accepting what is unreviewed."""
    lock = lock or Lock()
    resolution = resolved(prose, quotes, lock)
    cited = {statement.id for statement in resolution.cited.values()}
    fates = {
        statement.id: ("enforced" if statement.id in cited else "prose", None)
        for statement in unreviewed(prose, lock, resolution, mode)
        if only is None or statement.text == only
    }
    return render_lock(LOCK, prose, lock, fates, resolution.changes)


def locked(files, quotes, **options):
    return parse_lock(accept(load(files), quotes, **options))


def findings(prose, quotes, lock, mode="rules"):
    resolution = resolved(prose, quotes, lock)
    return [*prose.findings, *resolution.findings, *review(prose, lock, resolution, mode)]


def rules(findings):
    return [finding.check for finding in findings]


def rest(files, *quotes, addresses=()):
    prose = load(files, *addresses)
    resolution = resolved(prose, quotes)
    assert not resolution.findings
    return residual(prose, resolution)
