import pytest

from jevc.findings.model import InvalidInput
from tests.schema.generators import check_generated, check_soup
from tests.schema.support import BOOLEAN, NULL, STRING, decoded, fates, having, mapped

TEAM = {"enum": ["billing", "platform"], "description": "Who owns it?"}


def integer(**bounds):
    return {"type": "integer", **bounds}


def only(schema, **options):
    result = mapped(having(x=schema), **options)
    assert not result.left
    (decision,) = result.decisions.values()
    return result, decision


def refusal(schema):
    with pytest.raises(InvalidInput) as caught:
        mapped(schema)
    return caught.value.findings


def test_boolean_is_a_noul_worded_by_its_description():
    result, decision = only(BOOLEAN | {"description": "Is it urgent?"})
    assert decision.question == {"type": "noul", "instructions": "Is it urgent?"}
    assert decision.mapped and decision.sources[0].quote == "#/properties/x"
    assert str(result.locations["x"]) == "s.json:4:5"


def test_described_true_and_false_become_the_criteria():
    arms = [{"const": False, "description": "It can wait."}, {"const": True, "title": "Today"}]
    assert only({"oneOf": arms})[1].criteria == {"true": "Today", "false": "It can wait."}


def test_options_keep_their_order_and_their_json_type():
    values = ["z", 2, 0.5, False, "", {"a": 1}]
    result, decision = only({"enum": values})
    assert list(decision.criteria) == ["z", "2", "0.5", "false", "(empty)", '{"a": 1}']
    got = [decoded(result, {"x": option})["x"] for option in decision.criteria]
    assert repr(got) == repr(values)


@pytest.mark.parametrize(
    "schema",
    [
        {"anyOf": [{"const": "a", "description": "One."}, {"enum": ["b"], "description": "Two."}]},
        {"enum": ["a", "b"], "enumDescriptions": ["One.", "Two."]},
        {"enum": ["a", "b"], "x-enumDescriptions": {"b": "Two.", "a": "One."}},
    ],
)
def test_member_descriptions_are_the_criteria(schema):
    assert only(schema)[1].criteria == {"a": "One.", "b": "Two."}


@pytest.mark.parametrize(
    "schema, options",
    [
        ({"allOf": [{"enum": ["a", "b", "c"]}, {"enum": ["c", "a"]}]}, ["a", "c"]),
        ({"type": "string", "enum": ["a", 1, "b", None]}, ["a", "b"]),
        ({"enum": ["ab", "ac", "b", "abc"], "pattern": "^a", "maxLength": 2}, ["ab", "ac"]),
        ({"anyOf": [{"enum": ["a", "b"]}, {"const": "a"}, {"not": {}}]}, ["a", "b"]),
        ({"anyOf": [integer(minimum=1, maximum=2), {"const": "n/a"}]}, ["1", "2", "n/a"]),
        (integer(minimum=-30, maximum=50, multipleOf=25), ["-25", "0", "25", "50"]),
        ({"enum": ["yes", "no"]}, ["yes", "no"]),
        ({"enum": ["x", None]}, ["x", "none"]),
    ],
)
def test_choice_offers_exactly_the_valid_values(schema, options):
    decision = only(schema)[1]
    assert (decision.kind, list(decision.criteria)) == ("choice", options)


@pytest.mark.parametrize(
    "bounds, levels",
    [
        ({"minimum": 1, "maximum": 10}, range(1, 11)),
        ({"minimum": -2, "maximum": -1}, range(-2, 0)),
        ({"exclusiveMinimum": 0, "exclusiveMaximum": 4}, range(1, 4)),
        (
            {"minimum": 0, "exclusiveMinimum": True, "maximum": 4, "exclusiveMaximum": False},
            range(1, 5),
        ),
        ({"minimum": 0.5, "maximum": 3.5, "multipleOf": 0.5}, range(1, 4)),
        ({"minimum": 0, "allOf": [{"minimum": 2, "maximum": 4}]}, range(2, 5)),
    ],
)
def test_small_integer_range_is_a_score_with_an_offset(bounds, levels):
    result, decision = only(integer(**bounds))
    assert (decision.criteria, decision.offset) == (list(map(str, levels)), levels[0])
    assert decoded(result, {"x": len(levels) - 1}) == {"x": levels[-1]}


@pytest.mark.parametrize(
    "schema",
    [
        {"anyOf": [NULL, TEAM]},
        TEAM | {"type": ["string", "null"], "enum": [None, *TEAM["enum"]]},
        TEAM | {"type": "string", "nullable": True},
        {"allOf": [TEAM | {"type": "string"}], "nullable": True},
    ],
)
def test_nullable_choice_gains_a_described_none(schema):
    result, decision = only(schema)
    assert decision.instructions == "Who owns it?"
    assert list(decision.criteria) == ["billing", "platform", "none"] and decision.criteria["none"]
    assert decoded(result, {"x": "none"}) == {"x": None}


def test_member_named_none_is_not_taken_for_null():
    result, decision = only({"enum": ["none", "null", None]})
    assert [decoded(result, {"x": name})["x"] for name in decision.criteria] == [
        "none",
        "null",
        None,
    ]


def test_yes_no_enum_is_a_noul_on_request():
    result, decision = only({"enum": ["No", "Yes"]}, kinds={"x": "noul"})
    assert decision.kind == "noul"
    assert [decoded(result, {"x": p})["x"] for p in (0.1, 0.9)] == ["No", "Yes"]
    assert only(TEAM, kinds={"x": "noul"})[1].kind == "choice"


def test_array_of_enum_is_one_noul_for_each_member():
    result = mapped(having(x={"type": "array", "items": {"enum": ["a", 2]}, "maxItems": 2}))
    assert list(result.decisions) == ["x.a", "x.2"] and not result.findings
    assert decoded(result, {"x.2": 0.9}) == {"x": [2]}


def test_length_that_cannot_be_kept_is_reported():
    result = mapped(having(x={"items": TEAM, "minItems": 1, "maxItems": 1}))
    assert [each.check for each in result.findings] == ["unkept-constraint"] * 2
    quotes = [each.source.quote for each in result.left]
    assert quotes == ["#/properties/x/minItems", "#/properties/x/maxItems"]


@pytest.mark.parametrize(
    "schema, reason",
    [
        (STRING, "free string"),
        ({"type": "number", "minimum": 0, "maximum": 1}, "free number"),
        (integer(minimum=0, maximum=10), "11 values"),
        (integer(minimum=-1e300, maximum=1e300), "wide integer"),
        (integer(description="Stars.\n\n{maximum: 5, minimum: 1}"), "only in its description"),
        ({"type": "array", "items": having(y=BOOLEAN)}, "array of objects"),
        ({"type": "array"}, "array of any"),
        ({"prefixItems": [BOOLEAN]}, "tuple"),
        ({"items": [BOOLEAN]}, "tuple"),
        ({"enum": list(range(256))}, "256 options, and a choice takes at most 255"),
        ({"enum": [*range(255), None]}, "at most 255"),
        ({"items": {"enum": list(range(256))}}, "at most 255"),
        ({"anyOf": [having(k={"const": n}) for n in range(256)]}, "at most 255"),
        (BOOLEAN | {"if": {"const": True}, "then": False}, "`if`/`then`"),
        (TEAM | {"not": {"const": "billing"}}, "`not`"),
        (TEAM | {"pattern": "("}, "`pattern`"),
        ({"enum": [{"a": 1}, {}], "required": ["a"]}, "`required`"),
        ({"oneOf": [{"anyOf": [TEAM]}, {"const": "billing"}]}, "two arms"),
        ({"allOf": [{"anyOf": [TEAM, NULL]} for _ in range(12)]}, "too many ways"),
        ({"anyOf": [TEAM, STRING]}, "union"),
        ({"anyOf": [having(a=BOOLEAN), having(b=BOOLEAN)]}, "no tag"),
        ({"type": "object", "additionalProperties": BOOLEAN}, "free keys"),
        ({"$ref": "#"}, "cycle"),
        ({"$ref": "#/properties/x"}, "cycle"),
        ({"anyOf": [{"$ref": "#"}, NULL]}, "cycle"),
        (True, "any value"),
    ],
)
def test_open_field_goes_to_the_residual_with_its_reason(schema, reason):
    result = mapped(having(x=schema))
    assert not result.decisions and fates(result) == {"x": "residual"}
    assert reason in result.left[0].reason
    assert "- `x` (" in result.residual and decoded(result, {}) == {}


@pytest.mark.parametrize(
    "schema, value",
    [
        ({"const": "v1"}, "v1"),
        ({"enum": [7]}, 7),
        (NULL, None),
        (integer(minimum=3, maximum=3), 3),
        ({"type": "object", "additionalProperties": False}, {}),
    ],
)
def test_constant_is_dropped_and_decoded_only_where_required(schema, value):
    result = mapped({"properties": {"x": schema, "y": schema}, "required": ["x"]})
    assert fates(result) == {"x": "dropped", "y": "dropped"} and result.residual == ""
    assert decoded(result, {}) == {"x": value}


@pytest.mark.parametrize("schema", [False, {"enum": []}, integer(minimum=2, maximum=1)])
def test_field_with_no_valid_value_is_dropped(schema):
    result = mapped(having(x=schema))
    assert fates(result) == {"x": "dropped"} and decoded(result, {}) == {}


def test_only_a_cycle_or_a_limit_is_worth_a_warning():
    result = mapped(having(text=STRING, parent={"$ref": "#"}, code={"enum": list(range(300))}))
    assert [each.check for each in result.findings] == ["unmapped-field"] * 2
    assert "`parent` is left to the LLM: a cycle" in result.findings[0].message
    assert "`code`" in result.findings[1].message and "255" in result.findings[1].message


def test_required_and_default_do_not_change_the_questions():
    optional = mapped({"properties": {"x": TEAM | {"default": "billing"}}})
    assert optional.decisions == mapped(having(x=TEAM)).decisions


def test_fields_that_share_a_definition_read_differently():
    party, team = {"$ref": "#/$defs/Party"}, {"$ref": "#/$defs/Team"}
    schema = having(
        sender=party, to=party | {"description": "Who gets it."}, aB=team, a_b=team, c=team
    )
    firm = BOOLEAN | {"description": "A company?"}
    result = mapped(schema | {"$defs": {"Party": having(firm=firm), "Team": TEAM}})
    assert {id: decision.instructions for id, decision in result.decisions.items()} == {
        "sender.firm": "sender: A company?",
        "to.firm": "to (Who gets it): A company?",
        "aB": "aB: Who owns it?",
        "a_b": "a_b: Who owns it?",
        "c": "c: Who owns it?",
    }


def test_base_shared_by_an_object_and_its_child_is_no_cycle():
    base = {"$ref": "#/$defs/Base"}
    schema = {
        "allOf": [base, having(child={"allOf": [base]})],
        "$defs": {"Base": having(a=BOOLEAN)},
    }
    assert list(mapped(schema).decisions) == ["a", "child.a"]


def test_root_that_is_no_object_has_the_id_value():
    assert decoded(mapped(TEAM), {"value": "platform"}) == "platform"
    assert decoded(mapped({"items": TEAM}), {"value.billing": 1}) == ["billing"]
    assert decoded(mapped(STRING), {}) is None


def test_only_the_chosen_arm_is_decoded():
    refund = having(kind={"const": "refund"}, why={"enum": ["late", "broken"]}, note=STRING)
    swap = having(kind={"enum": ["swap", "mend"]}, why={"enum": ["size", "colour"]})
    result = mapped(having(do={"anyOf": [refund | {"description": "Money back."}, swap, NULL]}))
    assert list(result.decisions) == ["do.kind", "do.refund.why", "do.swap.why"]
    assert result.decisions["do.kind"].criteria["refund"] == "Money back."
    assert 'if kind is "swap" or "mend"' in result.decisions["do.swap.why"].instructions
    assert '`do.note` (string; only if `do.kind` is "refund")' in result.residual
    assert [decoded(result, {"do.kind": kind})["do"] for kind in ("refund", "mend", "none")] == [
        {"kind": "refund", "why": "late"},
        {"kind": "mend", "why": "size"},
        None,
    ]


def test_fields_beside_a_union_are_asked_once_unless_an_arm_narrows_them():
    arms = [having(k={"const": "a"}, team={"const": "billing"}), having(k={"const": "b"})]
    result = mapped(having(k=STRING, urgent=BOOLEAN, team=TEAM) | {"oneOf": arms})
    assert list(result.decisions) == ["k", "urgent", "b.team"]
    assert decoded(result, {"k": "a"}) == {"k": "a", "team": "billing", "urgent": False}


def test_openapi_tags_come_from_the_mapping_or_the_component_name():
    pets = {"Cat": having(type=STRING, purrs=BOOLEAN), "Dog": having(type=STRING)}
    union = {
        "oneOf": [{"$ref": f"#/components/schemas/{name}"} for name in pets],
        "discriminator": {"propertyName": "type", "mapping": {"cat": "#/components/schemas/Cat"}},
    }
    result = mapped({"openapi": "3.0.0", "components": {"schemas": pets | {"Pet": union}}}, "Pet")
    assert list(result.decisions["type"].criteria) == ["cat", "Dog"]
    assert decoded(result, {"cat.purrs": 1}) == {"type": "cat", "purrs": True}


def test_conditional_takes_only_the_fields_that_it_restricts():
    condition = {
        "if": {"properties": {"urgent": {"const": True}}},
        "then": {"allOf": [{"properties": {"team": {"const": "platform"}, "pager": BOOLEAN}}]},
    }
    result = mapped(having(urgent=BOOLEAN, team=TEAM) | condition)
    assert list(result.decisions) == ["urgent"]
    assert fates(result) == {"value": "residual", "team": "residual", "pager": "residual"}
    assert "`if`/`then`" in result.findings[0].message and '"then"' in result.residual


@pytest.mark.parametrize(
    "constraint",
    [
        {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
        {"maxProperties": 1},
        {"allOf": [{"properties": {"a": True}, "additionalProperties": False}]},
    ],
)
def test_constraint_across_fields_is_reported(constraint):
    result = mapped({"properties": {"a": BOOLEAN, "b": BOOLEAN}} | constraint)
    assert list(result.decisions) == ["a", "b"]
    assert [each.check for each in result.findings] == ["unkept-constraint"]


def test_free_keys_beside_named_ones_are_accounted_for():
    assert fates(mapped(having(a=BOOLEAN) | {"additionalProperties": STRING})) == {"*": "residual"}


def test_every_collision_is_an_error_that_names_both():
    schema = having(
        a=having(b=BOOLEAN),
        tags={"items": {"enum": ["x", "y"]}},
        mixed={"enum": [1, "1"]},
        twice={"oneOf": [{"const": "z"}, {"const": "z"}]},
        **{"a.b": STRING, "tags.x": BOOLEAN},
    )
    found = refusal(schema)
    assert [each.check for each in found] == ["id-collision"] * 4
    assert '1 and "1"' in found[0].message and '"z" and "z"' in found[1].message
    assert "#/properties/a/properties/b" in found[2].message
    assert "#/properties/a.b" in found[2].message
    assert 'the member "x" of `tags`' in found[3].message


def test_residual_spells_out_nested_fields_once():
    note = having(text=STRING | {"description": "First.  \n\nSecond.", "maxLength": 9})
    notes = {"type": "array", "items": {"$ref": "#/$defs/Note"}}
    result = mapped(having(notes=notes, **{"a`b": notes}) | {"$defs": {"Note": note}})
    assert result.residual.split("\n")[2:] == [
        "- `notes` (array; each item object)",
        "  - `text` (string; maxLength `9`): First.",
        "",
        "    Second.",
        "- `` a`b `` (array; each item object; with the fields of `notes`)",
    ]


def test_long_chain_of_components_in_the_residual_is_not_an_error():
    links = {f"d{n}": {"items": having(next={"$ref": f"#/$defs/d{n + 1}"})} for n in range(200)}
    result = mapped(having(x={"$ref": "#/$defs/d0"}) | {"$defs": links | {"d200": STRING}})
    assert "with the fields at `#/$defs/d6/items`" in result.residual


@pytest.mark.parametrize("seed", range(80))
def test_random_schema_is_accounted_for_and_decodes_to_a_valid_value(seed):
    check_generated(seed)


@pytest.mark.slow
def test_keyword_soup_is_mapped_or_refused():
    for seed in (*range(300), 347, 597, 1243, 1836, 2475):
        check_soup(seed)
