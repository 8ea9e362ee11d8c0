import pytest
from jsonschema import Draft202012Validator
from referencing import Registry

from jevc.schema.state import declared, load_state_schema, top_fields
from jevc.wire.questions import path_steps
from tests.schema.support import BOOLEAN, NULL, SPEC, STRING, having, source_of


def loaded(schema, fragment=None, **others):
    state = load_state_schema(source_of({"s.json": schema, **others}), "s.json", fragment, SPEC)
    Draft202012Validator.check_schema(state)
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
