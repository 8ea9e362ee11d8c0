import datetime
import json

import pydantic
import pytest
from jsonschema import Draft202012Validator
from referencing import Registry

import jevc
from jevc.findings.model import InvalidInput
from jevc.program.model import Program
from jevc.schema.state import declared, load_state_schema, top_fields
from jevc.wire.questions import path_steps
from jevc.wire.request import plain_state
from tests.schema.support import BOOLEAN, NULL, SPEC, STRING, having, source_of


def loaded(schema, fragment=None, **others):
    state = load_state_schema(source_of({"s.json": schema, **others}), "s.json", fragment, SPEC)
    Draft202012Validator.check_schema(state, format_checker=None)
    return state


def accepts(schema, value):
    return Draft202012Validator(schema, registry=Registry()).is_valid(value)


def test_refs_to_other_files_are_bundled_and_twins_stay_apart():
    schema = having(a={"$ref": "a.json#/$defs/X"}, b={"$ref": "b.json#/$defs/X"})
    others = {
        "a.json": {"$defs": {"X": STRING, "Unused": BOOLEAN}},
        "b.json": {"$defs": {"X": {"type": "array", "items": {"$ref": "s.json"}}}},
    }
    state = loaded(schema, **others)
    assert len(state["$defs"]) == 2
    assert accepts(state, {"a": "x", "b": [{"a": "y", "b": []}]})
    assert not accepts(state, {"a": "x", "b": [{"a": 1, "b": []}]})


def test_data_that_looks_like_a_keyword_is_kept():
    schema = having(id=STRING, definitions={"const": {"$ref": "gone.json", "id": 1}})
    assert loaded(schema) == schema


@pytest.mark.parametrize(
    "field, good, bad",
    [
        ({"minimum": 0, "exclusiveMinimum": True}, 1, 0),
        (STRING | {"nullable": True, "examples": "x"}, None, 1),
        ({"items": [STRING], "additionalItems": False}, ["a"], ["a", "b"]),
        ({"dependencies": {"a": ["b"]}}, {"a": 1, "b": 1}, {"a": 1}),
        ({"dependencies": {"a": {"required": ["b"]}}}, {}, {"a": 1}),
    ],
)
def test_older_spellings_keep_their_meaning(field, good, bad):
    state = loaded({"openapi": "3.0.0", "components": {"schemas": {"S": having(x=field)}}}, "S")
    assert accepts(state, {"x": good}) and not accepts(state, {"x": bad})


STATE = {
    "allOf": [
        having(
            text=STRING,
            nothing={"anyOf": [STRING, NULL]},
            parent={"anyOf": [{"$ref": "#"}, NULL]},
            notes={"type": "array", "items": having(body=STRING), "minItems": 1},
            extra={"type": "object"},
            counts={"type": "object", "additionalProperties": having(n={"enum": [1, 2]})},
            either={"oneOf": [having(k=STRING, a=STRING), having(k=STRING)]},
        ),
        {"properties": {"user": having(name=STRING)}, "if": True, "then": having(late=BOOLEAN)},
    ]
}


@pytest.mark.parametrize(
    "presence, paths",
    [
        ("required", "text text.length notes[0].body notes.length extra either.k"),
        ("optional", "nothing user user.name parent.text notes[1].body either.a counts.x.n late"),
        ("absent", "txet text.x text[0] notes.body notes[0].x user.x parent.x either.b counts.x.y"),
        ("open", "extra.x extra.x.y"),
    ],
)
def test_what_the_schema_says_about_a_path(presence, paths):
    state = loaded(STATE)
    found = {path: declared(state, path_steps(path)) for path in paths.split()}
    assert found == dict.fromkeys(paths.split(), presence)


def test_top_fields_are_found_through_combinators():
    assert top_fields(loaded(STATE)) == [*STATE["allOf"][0]["properties"], "user", "late"]


def test_endless_unions_say_nothing():
    chain = {f"d{n}": {"anyOf": [{"$ref": f"#/$defs/d{(n + 1) % 600}"}]} for n in range(600)}
    assert declared(loaded({"$ref": "#/$defs/d0", "$defs": chain}), ["x"]) == "open"


def is_taken(schema, state):
    """By `jevc.evaluate`, for a program with this state and nothing else."""
    try:
        jevc.evaluate(Program("x", state=json.loads(json.dumps(schema))), state)
    except jevc.StateError:
        return False
    return True


@pytest.mark.parametrize(
    "regex, good, bad",
    [
        (r"^\p{L}+$", "Zoë", "Z0e"),
        (r"^[\p{Script=Greek}\-]+$", "λ-π", "l-p"),
        (r"^(?<q>['x])a\k<q>$", "xax", "xa'"),
        (r"^[\u{1F600}-\u{1F64F}]$", "🙂", "a"),
        (r"^\p{Lu}\uD83D\uDE42[^]\cJ.$", "A🙂\n\nb", "A🙂\nb"),
        (r"(?<=a+)b", "aab", "b"),
        (r"^[\w-.]+$", "a-b.c", "a b"),
    ],
)
def test_ecmascript_regex_works_at_run_time(regex, good, bad):
    in_value = loaded(having(x={"pattern": regex}, more={"items": {"$ref": "#"}}))
    assert is_taken(in_value, {"x": good, "more": [{"x": good, "more": []}]})
    assert not is_taken(in_value, {"x": good, "more": [{"x": bad, "more": []}]})
    for closed in ("additionalProperties", "unevaluatedProperties"):
        in_key = loaded({"type": "object", "patternProperties": {regex: STRING}, closed: False})
        assert is_taken(in_key, {good: "a"})
        assert not is_taken(in_key, {good: 1})
        assert not is_taken(in_key, {good: "a", bad: "a"})


@pytest.mark.parametrize("field", [{"pattern": "(a"}, {"patternProperties": {r"\p{Nope}": True}}])
def test_broken_regex_is_found_before_run_time(field):
    with pytest.raises(InvalidInput, match=r"s\.json:.*not a regular expression"):
        loaded(having(x=field))


@pytest.mark.parametrize(
    "anchor, ref",
    [
        ({"$dynamicAnchor": "node"}, {"$dynamicRef": "#node"}),
        ({"$recursiveAnchor": True}, {"$recursiveRef": "#"}),
    ],
)
def test_dynamic_ref_leads_to_the_outermost_anchor(anchor, ref):
    tree = anchor | {"type": "object", "properties": {"children": {"items": ref}}}
    named = loaded(anchor | {"$ref": "tree.json", "required": ["name"]}, **{"tree.json": tree})
    assert is_taken(named, {"name": "a", "children": [{"name": "b"}]})
    assert not is_taken(named, {"name": "a", "children": [{}]})
    assert is_taken(loaded(tree), {"children": [{}]})
    assert not is_taken(loaded(tree), {"children": [1]})


def test_generic_schema_is_copied_for_each_of_its_uses():
    def list_of(name, item):
        return {"$id": name, "$ref": "list", "$defs": {"T": {"$dynamicAnchor": "T"} | item}}

    generic = {
        "$id": "list",
        "items": {"$dynamicRef": "#T"},
        "$defs": {"T": {"$dynamicAnchor": "T"}},
    }
    schema = having(words=list_of("words", STRING), flags=list_of("flags", BOOLEAN))
    state = loaded(schema | {"$defs": {"list": generic}})
    assert is_taken(state, {"words": ["a"], "flags": [True]})
    assert not is_taken(state, {"words": [True], "flags": [True]})
    assert not is_taken(state, {"words": ["a"], "flags": ["a"]})


def test_pydantic_instance_is_a_state():
    class Message(pydantic.BaseModel):
        sender: str = pydantic.Field(alias="from")
        sent: datetime.date
        extra: object = None

    message = Message(**{"from": "a", "sent": "2020-01-02"})
    plain = {"from": "a", "sent": "2020-01-02", "extra": None}
    assert plain_state(message) == plain
    assert plain_state({"thread": [message]}) == {"thread": [plain]}
    assert is_taken(loaded(Message.model_json_schema()), message)
    for state in (Message, message.model_copy(update={"extra": object()})):
        with pytest.raises(jevc.StateError) as caught:
            plain_state(state)
        assert caught.value.__context__ is None
