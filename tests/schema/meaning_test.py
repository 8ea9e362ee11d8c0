"""What a schema says beside its fields reaches a question, the residual or a warning."""

from typing import Annotated

import pytest
from pydantic import BaseModel, BeforeValidator, Field

from tests.schema.support import BOOLEAN, STRING, decoded, fates, having, mapped

ABOUT = "A message to the help desk of a bank."
LONG = "The party that wrote the message.\n\nIt may be a firm."
LEVELS = {"enum": [1, 2]}


def instructions(result):
    return {id: decision.instructions for id, decision in result.decisions.items()}


def checks(result):
    return [finding.check for finding in result.findings]


def test_descriptions_around_a_field_follow_its_question_and_lead_the_residual():
    schema = having(
        late=BOOLEAN | {"description": "Is it late?"},
        team={"$ref": "#/$defs/Team", "description": "Whose is it?"},
        sender={"$ref": "#/$defs/Party"},
        summary=STRING,
    )
    definitions = {
        "Team": {"enum": ["a", "b"], "description": "Team a has the cards."},
        "Party": having(firm=BOOLEAN) | {"description": LONG},
    }
    result = mapped(schema | {"description": ABOUT, "$defs": definitions})
    assert instructions(result) == {
        "late": f"Is it late?\n\nBackground: {ABOUT}",
        "team": f"Whose is it?\n\nBackground: {ABOUT}\nTeam a has the cards.",
        "sender.firm": f'sender: Is "firm" true?\n\nBackground: {ABOUT}\n{LONG}',
    }
    assert result.residual.startswith(f"{ABOUT}\n\nWrite a value")
    assert checks(result) == []


def test_description_that_the_question_has_is_not_repeated():
    result = mapped(having(sender=having(firm=BOOLEAN) | {"description": "Who wrote."}))
    assert instructions(result) == {"sender.firm": 'sender (Who wrote): Is "firm" true?'}
    assert instructions(mapped(BOOLEAN | {"description": "So?"})) == {"value": "So?"}


@pytest.mark.parametrize(
    "labels",
    [
        {"x-enum-varnames": ["Low", "High"]},
        {"x-enumNames": ["Low", "High"], "enumNames": ["LOW", "HIGH"]},
        {"markdownEnumDescriptions": ["Low", "High"]},
        {"meta:enum": {"2": "High", "1": "Low"}},
        {"x-ms-enum": {"values": [{"value": 2, "name": "High"}, {"value": 1, "name": "Low"}]}},
        {"x-enumNames": ["Low", "High"], "enum": [1, None, 2]},
    ],
)
def test_labels_beside_members_become_criteria(labels):
    criteria = mapped(LEVELS | labels).decisions["value"].criteria
    assert (criteria["1"], criteria["2"]) == ("Low", "High")
    as_list = mapped({"type": "array", "items": LEVELS | labels})
    assert as_list.decisions["value.2"].instructions.endswith("2 means: High")


@pytest.mark.parametrize(
    "schema",
    [
        LEVELS | {"x-enum-varnames": ["Low", "High"], "x-enum-descriptions": ["Can wait.", ""]},
        LEVELS | {"x-enum-comments": {"Low": "Can wait."}, "x-enum-varnames": ["Low", "High"]},
        {
            "oneOf": [
                {"const": 1, "title": "Low", "description": "Can wait."},
                {"const": 2, "title": "High"},
            ]
        },
    ],
)
def test_name_and_description_are_both_kept(schema):
    assert mapped(schema).decisions["value"].criteria == {"1": "Low: Can wait.", "2": "High"}


def test_label_that_respells_its_member_is_no_loss():
    schema = {"enum": ["how-to", "bug"], "x-enum-varnames": ["HOW_TO", "BUG"]}
    result = mapped(schema, options={"is_recorded": True})
    assert result.decisions["value"].criteria == {"how-to": None, "bug": None}
    assert checks(result) == []


def test_labels_that_fit_no_members_are_a_warning():
    assert checks(mapped(LEVELS | {"enumNames": ["Low"]})) == ["unsent-description"]


@pytest.mark.parametrize("more", [{"description": ABOUT}, {}])
def test_recorded_spec_keeps_its_questions_until_it_chooses(more):
    schema = having(level=LEVELS | {"enumNames": ["Low", "High"]}) | more
    bare = mapped(having(level=LEVELS)).decisions

    def recorded(descriptions):
        return mapped(schema, options={"is_recorded": True, "descriptions": descriptions})

    assert (recorded(None).decisions, checks(recorded(None))) == (bare, ["unsent-description"])
    assert (recorded("fields").decisions, checks(recorded("fields"))) == (bare, [])
    assert recorded("all").decisions == mapped(schema).decisions != bare


def test_bounds_behind_a_pydantic_validator():
    class Review(BaseModel):
        stars: Annotated[int, BeforeValidator(int), Field(ge=1, le=5)]
        even: Annotated[int, BeforeValidator(int), Field(gt=0, lt=7, multiple_of=2)]
        share: Annotated[float, BeforeValidator(float), Field(ge=0, le=1)]

    result = mapped(Review.model_json_schema())
    assert decoded(result, {"stars": 4, "even": "6"}) == {"stars": 5, "even": 6}
    assert list(result.decisions["even"].criteria) == ["2", "4", "6"]
    assert "`1`" in result.residual


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def payments(**parent):
    mapping = {"card": ref("Card")["$ref"], "wire": ref("Wire")["$ref"]}
    tagged = {"discriminator": {"propertyName": "method", "mapping": mapping}}
    schemas = {
        "Payment": having(method=STRING, late=BOOLEAN) | tagged | parent,
        "Card": {"allOf": [ref("Payment"), having(tapped=BOOLEAN)]},
        "Wire": {"allOf": [ref("Payment"), having(abroad=BOOLEAN)]},
        "Order": having(paid=ref("Payment")),
    }
    return {"openapi": "3.0.3", "components": {"schemas": schemas}}


def test_parent_that_its_children_extend_is_a_discriminated_union():
    api = payments(oneOf=[ref("Card"), ref("Wire")])
    result = mapped(api, "Payment")
    value = decoded(result, {"method": "wire", "wire.abroad": 1})
    assert (value, checks(result)) == ({"method": "wire", "abroad": True, "late": False}, [])
    assert len(mapped(api, "Order").decisions) == 4
    child = mapped(api, "Card")
    assert (set(child.decisions), fates(child)) == ({"late", "tapped"}, {"method": "residual"})


def test_parent_that_lists_no_children_is_a_warning():
    assert checks(mapped(payments(), "Payment")) == ["unkept-constraint"]
    assert checks(mapped(payments(), "Card")) == []
