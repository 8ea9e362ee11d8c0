"""The recording as a file. The answers are made up."""

import hashlib

import pytest

from jevc.cases.recording import HEADER, Entry, answer_key, parse_recording, render_recording

REPAIR = "delete this line, then run `jevc eval`"
FIRST = Entry("café", "d", "k2", "m", {"noul": 0.1})
LAST = Entry("z", "d", "k1", "m", {"noul": 0.9})


def told(recording):
    return [(it.check, it.location.file, it.location.line, it.help) for it in recording.findings]


def test_key_is_the_hash_of_compact_json_in_the_order_written():
    text = rb'["m",{"b":"\u00e9","a":1},{"type":"noul"}]'
    key = answer_key("m", {"b": "é", "a": 1}, {"type": "noul"})
    assert key == hashlib.sha256(text).hexdigest()[:32]


def test_lines_are_sorted_by_case_and_stay_readable():
    assert render_recording([LAST, FIRST]).splitlines()[:2] == [
        '{"format": 1}',
        '{"case": "café", "decision": "d", "key": "k2", "model": "m", "answer": {"noul": 0.1}}',
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[1]", "must be a JSON object"),
        ('{"format": 0}', "`format` is not a key"),
        ('{"format": true}', "`format` is not a key"),
        (FIRST.render().strip().replace('"m"', "1"), "`model` is missing, or is not text"),
        (FIRST.render().strip().replace('{"noul": 0.1}', "0.1"), "`answer` must be an object"),
        ('{"case": "torn', "JSON"),
    ],
)
def test_each_bad_line_is_named_and_the_rest_is_kept(line, cause):
    recording = parse_recording(f"{HEADER}{line}\n\n{line}\n{LAST.render()}", "r")
    assert [each[1:] for each in told(recording)] == [("r", 2, REPAIR), ("r", 4, REPAIR)]
    assert all(cause in each.message for each in recording.findings)
    assert recording.entries == {"k1": LAST._replace(line=5)}


def test_both_sides_of_a_conflict_are_kept():
    text = f"{HEADER}<<<<<<< a\n{FIRST.render()}=======\n{LAST.render()}>>>>>>> b\n[]\n"
    recording = parse_recording(text, "r")
    assert told(recording) == [
        ("bad-recording", "r", 7, REPAIR),
        ("merge-conflict", "r", 2, "run `jevc eval`"),
    ]
    assert set(recording.entries) == {"k1", "k2"}


def test_recording_must_name_its_format():
    first, second = parse_recording(f"{FIRST.render()}[]\n", "r").findings
    assert (first.location.file, first.message) == ("r", "the recording names no format")
    assert HEADER.strip() in first.help and second.location.line == 2


def test_another_file_gets_one_message():
    (problem,) = parse_recording("cases:\n  - id: a\n", "r").findings
    assert (problem.location.file, problem.message) == ("r", "this file is no jevc recording")
    assert "a file of its own" in problem.help
    assert parse_recording("", "r").findings == ()


def test_nothing_is_read_from_a_newer_format():
    recording = parse_recording(f'{FIRST.render()}{{"format": 3}}\n', "r")
    assert told(recording) == [("newer-format", "r", 2, "upgrade jevc")] and not recording.entries
    assert "has format 3" in recording.findings[0].message
