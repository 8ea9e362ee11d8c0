"""What a spec says of a dataset's columns."""

import json

import pytest

from jevc.cases.rows import all_cases, without_datasets
from jevc.files.source import Overlay
from jevc.findings.model import InvalidInput
from jevc.spec.loader import load_spec

SPEC = """\
version: 1
decisions:
  urgent: {kind: noul, instructions: "Is it urgent?", then: deny}
  impact: {kind: score, instructions: "How bad is it?", criteria: [Harmless, Annoying, Fatal]}
"""
ONE_CASE = "cases: [{id: a, state: Hello, labels: {urgent: true}}]"


def loaded(cases, table, more="", files=()):
    texts = {"s.jevc.yaml": f"{SPEC}cases: {cases}\n{more}", "t.csv": table, **dict(files)}
    source = Overlay({path: text.encode() for path, text in texts.items()})
    return source, load_spec(source, "s.jevc.yaml")


def rows(columns, table, more="", files=()):
    cases = all_cases(*loaded(f"[{{file: t.csv, {columns}}}]", table, more, files))
    assert cases.findings == ()
    return cases.sound


def told(cases, table="a,b,c\nHello,1,1\n", more="", files=()):
    try:
        (finding,) = all_cases(*loaded(cases, table, more, files)).findings
    except InvalidInput as error:
        (finding,) = error.findings
    return f"{finding.location.file}: {finding.message} ({finding.help})"


def test_values_map_words_for_the_labels_and_their_baseline():
    column = "{column: b, values: {low: 0, high: 2, n/a: null}}"
    columns = f"state: a, labels: {{impact: {column}}}, baseline: {{impact: c}}"
    first, second = rows(columns, "a,b,c\nOne,High,low\nTwo,N/A,\n")
    assert (first.state, first.labels, first.baseline) == ("One", {"impact": 2}, {"impact": 0})
    assert (second.labels, second.baseline) == ({}, {})


def test_level_is_its_index_or_its_text():
    found = rows("state: a, labels: {impact: b}", "a,b\nOne,2\nTwo,annoying\nThree,0.0\n")
    assert [row.labels["impact"] for row in found] == [2, 1, 0]


def test_verdict_has_a_baseline_too():
    (row,) = rows("state: a, verdict: b, baseline: {verdict: c}", "a,b,c\nOne,Deny,ALLOW\n")
    assert (row.verdict, row.baseline_verdict) == ("deny", "allow")


def test_fields_take_the_types_of_the_state_schema():
    user = {"type": "object", "properties": {"seats": {"type": ["integer", "null"]}}}
    properties = {
        "zip": {"type": "string"},
        "note": {"type": "string"},
        "plan": {"enum": ["free", "pro"]},
        "trial": {"anyOf": [{"type": "boolean"}, {"type": "null"}]},
        "tags": {"type": "array"},
        "user": {"$ref": "#/$defs/user"},
    }
    schema = {"properties": properties, "required": ["note"], "$defs": {"user": user}}
    state = "{zip: a, note: b, plan: c, trial: d, tags: e, user.seats: f}"
    table = "a,b,c,d,e,f,g\n007,,PRO,Yes,[1],12.0,y\n1,x,,,,,n\n"
    files = {"state.json": json.dumps(schema)}
    full, sparse = rows(f"state: {state}, labels: {{urgent: g}}", table, "state: state.json", files)
    assert json.dumps(full.state) == json.dumps(
        {"zip": "007", "note": "", "plan": "pro", "trial": True, "tags": [1], "user": {"seats": 12}}
    )
    assert sparse.state == {"zip": "1", "note": "x"}


LARGE = "patterns: {large: {field: total, gte: 100, then: ask}}"


def test_field_is_a_number_if_a_pattern_compares_it_with_one():
    (row,) = rows("state: {total: a, code: b}, verdict: c", "a,b,c\n99.5,12,allow\n", LARGE)
    assert row.state == {"total": 99.5, "code": "12"}


@pytest.mark.parametrize(("cell", "number"), [("99,5", 99.5), ("0,125", 0.125), ("1.2340", 1.234)])
def test_decimals_follow_a_comma_or_a_dot(cell, number):
    (row,) = rows("state: {total: a}, verdict: b", f"a;b\n{cell};ask\n", LARGE)
    assert row.state == {"total": number}


@pytest.mark.parametrize("cell", ["1,234", "1.234", "1.234,5", "$5", "nan"])
def test_number_is_not_guessed_at(cell):
    message = told("[{file: t.csv, state: {total: a}, verdict: b}]", f"a;b\n{cell};ask\n", LARGE)
    assert f"row 2, column `a`: `{cell}` " in message


def test_header_may_spell_a_column_as_words():
    (row,) = rows("state: the_text, labels: {urgent: is_urgent}", "The text,Is-Urgent\na\xa0b,y\n")
    assert (row.state, row.labels) == ("a b", {"urgent": True})


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("t.csv", "list it by its name, as `{file: t.csv, state: COLUMN"),
        ("{file: t.csv, labels: {urgent: b}}", "has no column for the state"),
        ("{file: t.csv, state: a}", "has no column of labels"),
        ("{file: t.csv, state: a, lables: {urgent: b}}", "did you mean `labels`?"),
        ("{file: t.csv, state: a, labels: {urgnt: b}}", "did you mean `urgent`?"),
        ("{file: t.csv, state: a, labels: {urgent: {colum: b, column: b}}}", "unknown key `colum`"),
        ("{file: t.csv, state: {u: a, u.v: c}, labels: {urgent: b}}", "a field inside it"),
        ("{file: t.csv, state: a, labels: {urgent: b}, baseline: {impact: c}}", "no labels for"),
        ("{file: t.csv, state: a, labels: {impact: {column: b, values: {x: 3}}}}", "`3` is not"),
        ("{file: gone.csv, state: a, labels: {urgent: b}}", "`gone.csv` is missing"),
        ("{file: t.xlsx, state: a, labels: {urgent: b}}", "save it as .csv"),
    ],
)
def test_mistake_in_the_entry_points_at_the_spec(entry, message):
    found = told(f"[{entry}]", files={"t.xlsx": "PK"})
    assert found.startswith("s.jevc.yaml: ")
    assert message in found


def test_number_outside_the_values_is_not_taken_for_an_index():
    entry = "{file: t.csv, state: a, labels: {impact: {column: b, values: {2: 1, 3: 2}}}}"
    assert "row 2, column `b`: `1` is not a label of `impact`" in told(f"[{entry}]")


def test_scale_that_does_not_begin_at_0_needs_values():
    properties = {
        "urgent": {"type": "boolean"},
        "impact": {"type": "integer", "minimum": 1, "maximum": 3},
    }
    files = {"out.json": json.dumps({"type": "object", "properties": properties})}
    entry = "[{file: t.csv, state: a, labels: {impact: b}}]"
    assert "values: {1: 0, 2: 1, 3: 2}" in told(entry, more="schema: out.json", files=files)


def test_id_that_a_case_has_too_is_refused():
    cases = "[c.yaml, {file: t.csv, id: a, state: b, labels: {urgent: c}}]"
    message = told(cases, "a,b,c\na,Hi,yes\n", files={"c.yaml": ONE_CASE})
    assert message.startswith("t.csv: the case `a` is already at c.yaml:1")


def test_datasets_can_be_left_unread():
    cases = "[c.yaml, {file: t.csv, state: a, labels: {not_yet: b}}]"
    source, spec = loaded(cases, "", files={"c.yaml": ONE_CASE})
    found = all_cases(source, without_datasets(spec))
    assert ([case.id for case in found.sound], found.paths, found.findings) == (
        ["a"],
        ("c.yaml",),
        (),
    )
