import pytest

from jevc.errors import ProgramError
from jevc.program.decoding import decode
from jevc.program.model import Program
from tests.schema.support import BOOLEAN, having, mapped


def program_for(schema, **changes):
    result = mapped(schema)
    decisions = {id: each._replace(**changes) for id, each in result.decisions.items()}
    return Program("s", decisions=decisions, decoder=result.decoder)


@pytest.mark.parametrize(
    "probabilities, stars",
    [
        ({"0": 0.45, "1": 0.1, "2": 0.45}, 1),
        ({"0": 0.4, "1": 0.15, "2": 0.45}, 3),
        ({2: 1.0}, 3),
        (None, 2),
        ({}, 2),
        ({"0": "much"}, 2),
        ({"0": float("nan")}, 2),
    ],
)
def test_score_is_its_likeliest_level_or_else_the_nearest(probabilities, stars):
    program = program_for({"type": "integer", "minimum": 1, "maximum": 3})
    assert decode(program, {"value": {"score": 1.05, "probabilities": probabilities}}) == stars


@pytest.mark.parametrize(
    "band, noul, value",
    [
        ((0.35, 0.65), 0.5, True),
        ((0.35, 0.65), 0.49, False),
        ((0.7, 0.9), 0.6, False),
        ((0.1, 0.3), 0.3, True),
    ],
)
def test_noul_agrees_with_its_band(band, noul, value):
    assert decode(program_for(BOOLEAN, band=band), {"value": {"noul": noul}}) is value


def test_field_with_no_answer_is_left_out():
    union = {"oneOf": [having(k={"const": "a"}), having(k={"const": "b"})]}
    schema = having(a=BOOLEAN, b=BOOLEAN, tags={"items": {"enum": ["x", "y"]}}) | union
    assert decode(program_for(schema), {"a": {"noul": 1}, "tags.x": {"noul": 1}}) == {"a": True}
    assert decode(program_for(BOOLEAN), {}) is None


def test_caller_may_change_the_value():
    program = program_for(having(x={"const": []}))
    decode(program, {})["x"].append(1)
    assert decode(program, {}) == {"x": []}


@pytest.mark.parametrize("decoder", [{}, [], {"noul": "gone"}, {"object": 1}])
def test_damaged_decoder_is_an_error(decoder):
    with pytest.raises(ProgramError, match="jevc compile"):
        decode(Program("s", decoder=decoder), {})
