"""Random rows, saved in random ways. `python -m fuzz.datasets` runs these checks on more seeds."""

import csv
import io
import json
import random
from collections import Counter

from jevc.datasets.rows import read_rows
from jevc.files.source import Overlay
from jevc.findings.model import InvalidInput
from jevc.spec.loader import load_spec

SPEC = """\
version: 1
decisions:
  urgent: {kind: noul, instructions: "Is `text` urgent?"}
  team: {kind: choice, instructions: "Who owns `text`?", criteria: {web: Site., other: Rest.}}
cases:
  - {file: rows.csv, id: id, state: {text: body}, labels: {urgent: urgent, team: team}}
"""
LOADED = load_spec(Overlay({"s.jevc.yaml": SPEC.encode()}), "s.jevc.yaml")
PIECES = [
    "a",
    "é",
    "漢",
    " ",
    ",",
    ";",
    "\t",
    "|",
    '"',
    '""',
    "'",
    "\n",
    "\u2028",
    "\\",
    "=1",
    "id",
]
WORDS = {True: ["true", "TRUE", "Yes", "1", "y"], False: ["false", "FALSE", "no", "0"], None: [""]}
TITLES = ["Tickets, 2024", 'Export of "open; new', "sep=;", "", "id", "# saved by a script"]


def read(data, path="rows.csv"):
    rows = read_rows(Overlay({path: data}), LOADED, 0, path, Counter())
    return [(row.id, row.state, row.labels) for row in rows]


def random_rows(rng):
    rows = []
    for number in range(rng.randint(1, 6)):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 8))).strip() or "x"
        labels = {"urgent": rng.choice(list(WORDS)), "team": rng.choice(["web", "other", None])}
        filled = {id: label for id, label in labels.items() if label is not None}
        rows.append((f"r{number}", {"text": text}, filled))
    return rows


def cells_of(rng, row):
    id, state, labels = row
    team = rng.choice([str.lower, str.upper, str.title])(labels.get("team", ""))
    urgent = rng.choice(WORDS[labels.get("urgent")])
    return {"id": id, "body": state["text"], "urgent": urgent, "team": team, "notes": "a, b"}


def padded(rng, text):
    return rng.choice(["", "", " ", "\xa0"]) + text + rng.choice(["", "", "  "])


def as_table(rng, rows):
    columns = rng.sample(["id", "body", "urgent", "team", "notes"], 5)
    ending = rng.choice(["\n", "\r\n"])
    file = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(file, delimiter=rng.choice(",;\t|"), lineterminator=ending, quoting=quoting)
    for title in rng.sample(TITLES, rng.randint(0, 2)):
        file.write(title + ending)
    writer.writerow(padded(rng, rng.choice([name, name.upper()])) for name in columns)
    for row in rows:
        cells = cells_of(rng, row)
        writer.writerow(padded(rng, cells[name]) for name in columns)
        if rng.random() < 0.2:
            writer.writerow([""] * rng.choice([0, 5]))
    return file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig"]))


def as_json_lines(rng, rows):
    lines = [json.dumps(cells_of(rng, row), ensure_ascii=rng.random() < 0.5) for row in rows]
    return rng.choice(["\n", "\r\n", "\n\n"]).join(lines).encode()


def check_saved(seed):
    """However they are saved, the rows come back."""
    rng = random.Random(seed)
    rows = random_rows(rng)
    assert read(as_table(rng, rows)) == rows
    assert read(as_json_lines(rng, rows), "rows.jsonl") == rows


def check_damaged(seed):
    """A damaged file gives rows or findings, and no crash."""
    rng = random.Random(seed)
    save, path = rng.choice([(as_table, "rows.csv"), (as_json_lines, "rows.jsonl")])
    data = bytearray(save(rng, random_rows(rng)))
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.randint(0, 3)] = rng.choice([*PIECES, "", "\0", "\r", "[", "{"]).encode()
    try:
        read(bytes(data), path)
    except InvalidInput as error:
        assert {finding.location.file for finding in error.findings} == {path}
