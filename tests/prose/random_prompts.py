"""Seeded random prompts, and what must hold for each. fuzz/prose.py runs the same for longer."""

import re

from jevc.prose.front_matter import split_front_matter
from jevc.prose.residual import residual
from tests.prose.support import accept, findings, load, parse_lock, quote, resolved

PIECES = (
    *("\n", "\n", "\n", "\n\n", " ", "  ", "    ", "\t", "\r\n", "\f", "\xa0", "\u2028", "\x85"),
    *("- ", "* ", "1. ", "2) ", "> ", "# ", "## ", "---", "===", "```", "~~~", "`", "**", "\\"),
    *("|", "| a | b |\n|-|-|\n", "<div>", "</div>", "<!--", "-->", "[a]: b", ":", ".", '"'),
    *("@", "@AGENTS.md", "@../x.md", "Never ", "unless ", "e\u0301", "禁止", "❌", "word", "word"),
)


def soup(rng):
    """Markdown's special characters in any order, between words that each occur once."""
    pieces = rng.choices(PIECES, k=rng.randint(1, 40))
    return "".join(f"w{n}x" if piece == "word" else piece for n, piece in enumerate(pieces))


def document(rng):
    """A well-formed prompt in which every statement has a text of its own."""
    numbers = iter(range(10**6))

    def words(ending="."):
        return f"Statement w{next(numbers)}x is here{ending}"

    def items(depth):
        is_ordered, lines = rng.random() < 0.4, []
        for number in range(1, rng.randint(2, 4)):
            marker = f"{number}. " if is_ordered else "- "
            inner = rng.choice([[], [], ["wrapped on"], ["", words()], ["```", words(), "```"]])
            inner += items(depth + 1) if depth < 2 and rng.random() < 0.3 else []
            lines += [marker + words(), *(" " * len(marker) + line for line in inner)]
        return lines

    def block():
        lead = rng.choice([[], [words(":")], [words(":"), ""]])
        rows = [f"| {words()} | x |" for _ in range(rng.randint(1, 3))]
        return rng.choice(
            [
                [words()],
                [f"{'#' * rng.randint(1, 3)} {words('')}"],
                lead + items(0),
                lead + items(0),
                [f"> {line}" for line in lead + items(1)],
                [*lead, "```sh", words(), "```"],
                [*lead, rows[0], "|-|-|", *rows[1:]],
            ]
        )

    return "\n\n".join("\n".join(block()) for _ in range(rng.randint(1, 6))) + "\n"


def check_any_text(text, rng):
    """No word escapes review, any statement can be cited, and accepting settles everything."""
    prose = load(text)
    body = split_front_matter(prose.files[0].text)[1]
    assert _words(body) <= _words(
        " ".join(statement.text for statement in prose.statements)
    ) | _tags(body)
    assert without_scope(residual(prose, resolved(prose, []))).split() == body.split()
    chosen = [quote(statement.text) for statement in prose.statements if rng.random() < 0.5]
    resolution = resolved(prose, chosen)
    assert {finding.check for finding in resolution.findings} <= {"source-ambiguous"}
    left = residual(prose, resolution)
    cited = " ".join(statement.raw for statement in resolution.cited.values())
    assert not left or _words(body) - _words(cited) <= _words(left)
    assert left == "".join(f"{line.rstrip()}\n" for line in left.split("\n")[:-1])
    assert not left.endswith("\n\n")
    assert left != "\n"
    quotes = list(resolution.cited)
    written = accept(prose, quotes, mode="all")
    assert findings(prose, quotes, parse_lock(written), "all") == list(prose.findings)
    assert accept(prose, quotes, parse_lock(written), mode="all") == written


def check_document(text, rng):
    """Whatever stays in the residual stays under the same headings and lead-ins."""
    prose = load(text)
    chosen = {statement.text for statement in prose.statements if rng.random() < 0.5}
    left = residual(prose, resolved(prose, sorted(chosen)))
    before, after = _contexts(prose), _contexts(load(left))
    assert after.items() <= before.items(), left
    needed = {text for text, (kind, *_) in before.items() if kind != "heading"} - chosen
    assert needed <= after.keys(), left


def without_scope(text):
    return re.sub(r"\AWhat follows applies only .*", "", text)


def _contexts(prose):
    return {s.text: (s.kind, s.headings, s.leads) for s in prose.statements}


def _words(text):
    return set(re.findall(r"w\d+x", text))


def _tags(text):
    """The words that may name a code block's language."""
    return _words(" ".join(re.findall(r"(?:```+|~~~+)\s*\S+", text)))
