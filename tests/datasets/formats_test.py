"""CSV, TSV and JSON Lines give the clean file's rows, or a message that names the cause."""

import pytest

from jevc.findings.model import InvalidInput
from tests.datasets.saved_tables import check_damaged, check_saved, read

HEADER = "id,body,urgent,team\n"
ROWS = [
    ("1", {"text": "Down, again"}, {"urgent": True, "team": "web"}),
    ("2", {"text": "Hello"}, {"urgent": False}),
]


@pytest.mark.parametrize("check", [check_saved, check_damaged])
def test_random_files(check):
    for seed in range(150):
        check(seed)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffid,body,urgent,team\r\n1,"Down, again",TRUE,Web\r\n2,Hello,FALSE,\r\n',
        "sep=;\nTickets;;;\n\n ID ;Body;urgent;team\n1;Down, again;yes;web\n;;;\n2;Hello;no;\n",
        'id, body, urgent, team\n1, "Down, again" , 1.0, web\n2, Hello, 0\nSaved on Monday\n',
        f'{HEADER}1,"Down, again",y,web,,\n{HEADER}2,Hello,n,',
        "id\tbody\turgent\tteam\n1\tDown, again\ttrue\tweb\n2\tHello\tfalse\t\n",
    ],
    ids=["excel", "semicolons-and-title", "typed", "joined", "tabs"],
)
def test_table_as_people_save_it(text):
    assert read(text.encode()) == ROWS


def test_tsv_without_quoting_keeps_its_quotes():
    text = 'id\tbody\turgent\tteam\n1\t"Down" again\ty\tweb\n2\t"Hello\tn\tweb\n'
    states = [state["text"] for _, state, _ in read(text.encode(), "rows.tsv")]
    assert states == ['"Down" again', '"Hello']


def test_json_lines_keep_their_types():
    text = (
        '{"id": 1, "body": "Down, again", "urgent": true, "team": "web"}\n\n'
        '{"id": 2, "body": "Hello", "urgent": 0, "team": null}\n'
    )
    assert read(text.encode(), "rows.jsonl") == ROWS


def test_long_cell_is_read():
    text = "x" * 200_000
    assert read(f"{HEADER}1,{text},y,web\n".encode())[0][1] == {"text": text}


def test_rows_with_no_id_are_named_by_their_state():
    first, second = read(f"{HEADER},Hello,y,web\n,Hello,n,web\n".encode())
    assert second[0] == f"{first[0]}-2"
    assert read(f"{HEADER},Other,y,web\n,Hello,n,other\n".encode())[1][0] == first[0]


@pytest.mark.parametrize(
    ("path", "text", "line", "message"),
    [
        ("a.csv", f'{HEADER}1,"a\nb",y,web\n2,c,y,wbe\n', 4, "row 3, column `team`: `wbe` is not"),
        ("a.csv", f"{HEADER}1,a,maybe,web\n", 2, "row 2, column `urgent`: `maybe` is not"),
        ("a.csv", f"{HEADER}1,,y,web\n", 2, "row 2, column `body`: the row has a label"),
        ("a.csv", f"{HEADER}1,a, b,y,web\n", 2, "row 2 has 5 cells, and the header has 4"),
        ("a.csv", f'{HEADER}1,"a,y,web\n2,"b",y,web\n', 2, "row 2 has a cell that opens"),
        ("a.csv", f'{HEADER}1,a,y,web\n2,"b,y,web\n', 3, "row 3 has a cell that opens"),
        ("a.csv", f"{HEADER}<<<<<<< HEAD\n1,a,y,web\n", 2, "unresolved merge conflict"),
        ("a.csv", "Title\nid;text;urgent;team\n", 2, "the header has no column `body`"),
        ("a.csv", "id,body,urgent,team,team\n", 1, "2 columns named `team`"),
        ("a.csv", "1,a,y,web\n", 1, "no row names the columns"),
        ("a.csv", HEADER, 1, "the file has no rows"),
        ("a.csv", "", 1, "the file is empty"),
        ("a.jsonl", '[{"id": 1}]\n', 1, "row 1 is not a JSON object"),
        ("a.jsonl", '{"id": 1, "body": "a", "urgent": true}\n', 1, "no row has `team`"),
        (
            "a.jsonl",
            '{"id": 1, "body": "a", "urgent": 0.7, "team": ""}\n',
            1,
            "`urgent`: `0.7` is not",
        ),
        ("a.jsonl", '\n{"id": 1,\n', 2, "invalid JSON"),
    ],
)
def test_what_cannot_be_read_for_certain_is_named(path, text, line, message):
    with pytest.raises(InvalidInput) as raised:
        read(text.encode(), path)
    finding = raised.value.findings[0]
    assert (finding.location.file, finding.location.line) == (path, line)
    assert message in finding.message
