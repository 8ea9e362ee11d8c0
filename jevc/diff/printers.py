"""A diff of meaning as text, as JSON and as Markdown."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain

import click

from jevc.analysis.compare import Difference
from jevc.diff.flipped_cases import Flip
from jevc.diff.specs import Sentence, SpecDiff, words
from jevc.files.naming import spec_name
from jevc.findings import printers
from jevc.findings.model import Finding
from jevc.findings.wording import counted

Shown = Callable[[str], str]

_MOST_LINES = 20  # of one section; JSON has them all
_MOST_CHARACTERS = 500  # of one sentence


def as_text(diffs: Sequence[SpecDiff], shown: Shown, failed: bool) -> str:
    lines = []
    for diff in diffs:
        colour = "yellow" if diff.may_be_looser else "green"
        lines.append(f"{_line(shown(diff.path))}: {click.style(_word(diff), colour, bold=True)}")
        lines += [f"  {_line(note)}" for note in _notes(diff, shown)]
        for title, items in _sections(diff, shown):
            lines += [f"  {title}:", *(f"    {_line(item)}" for item in items)]
    return "\n".join([*lines, _summary(diffs, failed)])


def as_markdown(diffs: Sequence[SpecDiff], ref: str, failed: bool) -> str:
    """Paths are from the root: the reader of a comment has no working folder."""
    blocks = [f"## jevc: changes in meaning since {_code(ref)}", _summary(diffs, failed)]
    for diff in diffs:
        notes, sections = list(_notes(diff, str)), _sections(diff, str)
        if errors := printers.ordered(diff.findings):
            items = [f"At `{error.location}`: {error.message}" for error in errors]
            sections.append(("Why it does not load", _some(items)))
        if diff.outcome == "equivalent" and not notes and not sections:
            continue
        blocks += [f"### {_code(diff.path)}: {_word(diff)}", *map(_markdown, notes)]
        for title, items in sections:
            blocks += [f"**{title}**", "\n".join(f"- {_markdown(item)}" for item in items)]
    return "\n\n".join(blocks)


def as_json(diffs: Sequence[SpecDiff], ref: str, shown: Shown) -> str:
    specs = [_record(diff, shown) for diff in diffs]
    return printers.as_json(printers.ordered(load_errors(diffs)), shown, ref=ref, specs=specs)


def headlines(diff: SpecDiff) -> list[str]:
    """The result, then the notes and the examples that are not stricter, each on one line."""
    moves = [move for move in diff.differences if move.direction != "stricter"]
    lines = [f"`jevc diff` says: {_word(diff)}.", *diff.notes, *map(_example, moves)]
    return list(map(_line, lines))


def load_errors(diffs: Sequence[SpecDiff]) -> list[Finding]:
    return list(chain.from_iterable(diff.findings for diff in diffs))


def _record(diff: SpecDiff, shown: Shown) -> dict[str, object]:
    return {
        "name": spec_name(diff.path),
        "file": shown(diff.path),
        "moved_from": diff.moved_from and shown(diff.moved_from),
        "result": diff.outcome,
        "may_be_looser": diff.may_be_looser,
        "notes": list(diff.notes),
        "examples": [_example_record(difference) for difference in diff.differences],
        "cases": [asdict(flip) for flip in diff.flips],
        "sentences": [_sentence_record(sentence, shown) for sentence in diff.sentences],
    }


def _sentence_record(sentence: Sentence, shown: Shown) -> dict[str, object]:
    at, text = sentence.statement.location, words(sentence.statement)
    return {"change": sentence.change, "file": shown(at.file), "line": at.line, "text": text}


def _example_record(difference: Difference) -> dict[str, object]:
    before, after = difference.before, difference.after
    return {
        "direction": difference.direction,
        "was": difference.was,
        "now": difference.now,
        "text": after.text,
        "missing": after.missing,
        "before": {"matches": before.matches, "answers": before.answers},
        "after": {"matches": after.matches, "answers": after.answers},
    }


def _word(diff: SpecDiff) -> str:
    return diff.outcome.replace("-", " ")


def _summary(diffs: Sequence[SpecDiff], failed: bool) -> str:
    counts = sorted(Counter(map(_word, diffs)).items())
    tally = ", ".join(f"{count} {word}" for word, count in counts)
    return f"{'Failed. ' if failed else ''}Compared {counted(len(diffs), 'spec')}: {tally}."


def _notes(diff: SpecDiff, shown: Shown) -> Iterator[str]:
    if diff.moved_from:
        yield f"It moved from `{shown(diff.moved_from)}`."
    yield from _some(diff.notes)


def _sections(diff: SpecDiff, shown: Shown) -> list[tuple[str, list[str]]]:
    title = "Examples"
    if diff.outcome == "not-comparable":
        title = "Examples, if patterns and answers come out as before"
    sections = {
        title: list(map(_example, diff.differences)),
        "Cases that flip": [f"`{flip.id}` {_move(flip)}" for flip in diff.flips],
        "Sentences": [_sentence(sentence, shown) for sentence in diff.sentences],
    }
    return [(title, _some(items)) for title, items in sections.items() if items]


def _example(difference: Difference) -> str:
    return f"When {difference.after.text}: {_move(difference)}"


def _move(move: Difference | Flip) -> str:
    was, now = (f"`{verdict}`" if verdict else "no verdict" for verdict in (move.was, move.now))
    return f"was {was}, now {now} ({move.direction})"


def _sentence(sentence: Sentence, shown: Shown) -> str:
    where, text = sentence.statement.location, words(sentence.statement)
    text = text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}..."
    return f"{sentence.change.capitalize()}, `{shown(where.file)}:{where.line}`: {text}"


def _some(items: Sequence[str]) -> list[str]:
    more = len(items) - _MOST_LINES
    rest = [f"And {more} more; `--format json` has them all."] if more > 0 else []
    return [*items[:_MOST_LINES], *rest]


def _line(text: str) -> str:
    return printers.printable(" ".join(text.split()))


def _markdown(text: str) -> str:
    """What is in backticks stays code. Nothing else in `text` is markup."""
    parts = re.split(r"(?<!`)`([^`]+)`(?!`)", _line(text))
    return "".join(_code(part) if n % 2 else _escaped(part) for n, part in enumerate(parts))


def _code(text: str) -> str:
    if re.fullmatch(r"[\w .,:=/^~+-]+", text):
        return f"`{text}`"
    return f"<code>{_escaped(_line(text))}</code>"


def _escaped(text: str) -> str:
    text = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
    # GitHub finds mentions, issue numbers, emoji and addresses even in escaped text. A word joiner,
    # which is invisible, breaks them up.
    linking = r"@(?=\w)|#(?=\d)|:(?=[\w+-]+:|//)|\bwww(?=\.)|\bGH(?=-\d)"
    return re.sub(linking, r"\g<0>&NoBreak;", html.escape(text, quote=False), flags=re.IGNORECASE)
