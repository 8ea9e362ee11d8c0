import socket

import pytest

from jevc import limits
from jevc.findings.model import InvalidInput, Location
from jevc.program.model import Citation
from jevc.schema.mapper import map_schema
from tests.schema.support import BOOLEAN, NULL, SPEC, having, mapped, source_of

FLAG = having(flag={"$ref": "#/$defs/Flag"}) | {"$defs": {"Flag": BOOLEAN}}
TOOLS = [{"name": "open", "input_schema": FLAG}, {"name": "close", "input_schema": having()}]


def finding(schema, fragment=None, **others):
    with pytest.raises(InvalidInput) as caught:
        mapped(schema, fragment, **others)
    (found,) = caught.value.findings
    return found


@pytest.mark.parametrize(
    "file, fragment",
    [
        (FLAG | {"title": "Ticket"}, "Ticket"),
        ({"name": "t", "input_schema": FLAG}, None),
        ({"name": "t", "inputSchema": FLAG}, "t"),
        ({"type": "function", "function": {"name": "t", "parameters": FLAG}}, None),
        ({"type": "function", "name": "t", "parameters": FLAG}, None),
        ({"type": "json_schema", "json_schema": {"name": "t", "schema": FLAG}}, None),
        ({"text": {"format": {"type": "json_schema", "schema": FLAG}}}, None),
        ({"jsonrpc": "2.0", "result": {"tools": TOOLS}}, "open"),
        (TOOLS, "/0"),
        (TOOLS, "/0/input_schema"),
        ({"my config": {"a/b": FLAG}}, "/my%20config/a~1b"),
        ({"out": having(flag={"$ref": "#/shared"}), "shared": BOOLEAN}, "/out"),
        ({"$defs": {"A": having(flag={"$ref": "#/$defs/B"}), "B": BOOLEAN}}, "A"),
        ({"swagger": "2.0", "parameters": {}, "definitions": {"A": having(flag=BOOLEAN)}}, None),
    ],
)
def test_schema_is_found_in_its_wrapper_and_its_refs_resolve(file, fragment):
    assert list(mapped(file, fragment).decisions) == ["flag"]


def test_fields_named_like_wrapper_keys_are_fields():
    assert list(mapped(having(schema=BOOLEAN, tools=BOOLEAN)).decisions) == ["schema", "tools"]


def test_several_schemas_are_listed_at_the_spec():
    found = finding(TOOLS)
    assert (found.check, found.location) == ("ambiguous-schema", SPEC)
    assert "`#open`, `#close`" in found.message
    assert "`#/0/input_schema`, `#/1/input_schema`" in finding([TOOLS[0]] * 2, "open").message


@pytest.mark.parametrize(
    "file, fragment, help",
    [
        (TOOLS, "opn", "did you mean `#open`?"),
        (TOOLS, "zzz", "use one of `#open`, `#close`"),
        (FLAG, "/properties/flog", "did you mean `#/properties/flag`?"),
        (BOOLEAN, "x", "remove `#x`"),
    ],
)
def test_unknown_name_gets_the_known_ones(file, fragment, help):
    found = finding(file, fragment)
    assert (found.check, found.help) == ("unknown-schema", help)


@pytest.mark.parametrize(
    "file, line, said",
    [
        ("null", 1, "no schema"),
        ([], 1, "no schema"),
        ({"team": "billing"}, 1, "no schema"),
        (having(x={"type": "bool"}), 5, "did you mean `boolean`?"),
        (having(x={"type": ["string", None]}), 7, '"null", in quotes'),
        (having(x={"enum": "a"}), 5, "must be array"),
        (having(x={"required": True}), 5, "`required` of the object"),
        (having(x={"$ref": "#/x-a"}) | {"x-a": {"minimum": "1"}}, 12, "must be number"),
    ],
)
def test_invalid_schema_is_refused_at_its_line(file, line, said):
    found = finding(file)
    assert (found.check, found.location.line) == ("invalid-schema", line)
    assert said in found.message + found.help


def test_refs_follow_anchors_and_embedded_ids():
    inner = {"$id": "inner.json", "$defs": {"F": {"enum": [1, 2]}}} | having(
        c={"$ref": "#/$defs/F"}
    )
    schema = having(a={"$ref": "#flag"}, b={"$ref": "https://example.invalid/inner.json"}) | {
        "$id": "https://example.invalid/root.json",
        "$defs": {"F": BOOLEAN | {"$anchor": "flag"}, "Inner": inner},
    }
    kinds = {id: decision.kind for id, decision in mapped(schema).decisions.items()}
    assert kinds == {"a": "noul", "b.c": "choice"}


def test_local_files_resolve_from_the_file_that_names_them():
    files = {
        "api/s.json": having(x={"$ref": "shared%20é/a.yaml#/A"}) | {"$id": "https://a.invalid/s"},
        "api/shared é/a.yaml": "\ufeffA:\r\n  properties:\r\n    y: {$ref: ../b.json}\r\n",
        "api/b.json": {"enum": ["no", "on"]},
    }
    result = map_schema(source_of(files), "api/s.json", None, Location("specs/a.jevc.yaml"))
    cited = Citation("../api/shared é/a.yaml", "#/A/properties/y")
    assert result.decisions["x.y"].sources == (cited,)
    assert str(result.locations["x.y"]) == "api/shared é/a.yaml:3:5"


def test_cycle_through_two_files_is_cut():
    other = {"b.json": having(flag=BOOLEAN, back={"$ref": "s.json"})}
    result = mapped(having(b={"$ref": "b.json"}), **other)
    assert list(result.decisions) == ["b.flag"] and "cycle" in result.left[0].reason


@pytest.mark.parametrize(
    "ref, rule",
    [
        ("#/$defs/Gone", "broken-ref"),
        ("#/required/0", "broken-ref"),
        ("#nowhere", "broken-ref"),
        ("http://127.0.0.1:0/a.json", "broken-ref"),
        ("//127.0.0.1:0/a.json", "broken-ref"),
        ("gone.json", "missing-input"),
        ("../out.json", "outside-root"),
        ("../s.json", "outside-root"),
    ],
)
def test_bad_ref_is_reported_where_it_is_written_and_nothing_is_fetched(ref, rule, monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("opened a socket"))
    found = finding(having(x={"$ref": ref}))
    assert (found.check, found.location.line) == (rule, 5)


def doubling(wrap, depth):
    def link(n):
        return wrap({"$ref": f"#/$defs/d{n + 1}"})

    levels = {f"d{n}": having(a=link(n), b=link(n)) for n in range(depth)}
    return {"$ref": "#/$defs/d0", "$defs": levels | {f"d{depth}": BOOLEAN}}


def test_multiplying_refs_are_refused():
    assert "100,000" in finding(doubling(lambda ref: ref, 30)).message


def test_refs_that_multiply_through_unions_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SCHEMA_NODES", 2000)
    assert finding(doubling(lambda ref: {"anyOf": [ref, NULL]}, 30)).check == "over-limit"


def test_long_chain_of_refs_is_refused_and_a_deep_object_is_not():
    chain = {f"d{n}": {"$ref": f"#/$defs/d{n + 1}"} for n in range(2000)}
    assert finding({"$ref": "#/$defs/d0", "$defs": chain}).check == "over-limit"
    deep = {f"d{n}": having(a={"$ref": f"#/$defs/d{n + 1}"}) for n in range(60)}
    assert len(mapped({"$ref": "#/$defs/d0", "$defs": deep | {"d60": BOOLEAN}}).decisions) == 1
