"""Every real schema is mapped with each leaf accounted for, or is refused with what to do."""

import random
import re

import pytest
from jsonschema import Draft202012Validator

from jevc.files.parsing import parse_data
from jevc.files.source import Overlay
from jevc.findings.model import InvalidInput
from jevc.schema.mapper import map_schema
from jevc.schema.state import load_state_schema
from tests.schema.generators import assert_within_wire_bounds, has_unkept_constraint, random_value
from tests.schema.support import SPEC
from tests.support.machine import shared_data

COLLIDING = "pydantic--shared-refs-and-awkward-names.json"


def each_schema():
    for file in sorted(shared_data("schemas").iterdir()):
        if file.suffix == ".md" or file.name == COLLIDING:
            continue
        source, fragments = Overlay({file.name: file.read_bytes()}), [None]
        try:
            map_schema(source, file.name, None, SPEC)
        except InvalidInput as error:
            (finding,) = error.findings
            assert finding.check == "ambiguous-schema"
            fragments = re.findall("`#(.*?)`", finding.message)
            assert f"holds {len(fragments)} schemas" in finding.message
        yield from ((source, file.name, fragment, SPEC) for fragment in fragments)


def leaves(root, schema, path=(), refs=("#",)):
    """The paths of the leaf properties, found without the mapper."""
    if not isinstance(schema, dict):
        return {path}
    found = set()
    for name, inner in schema.get("properties", {}).items():
        found |= leaves(root, inner, (*path, name), refs) or {(*path, name)}
    for inner in (s for key in ("allOf", "anyOf", "oneOf") for s in schema.get(key, ())):
        found |= leaves(root, inner, path, refs)
    if (ref := schema.get("$ref", "#")) not in refs:
        found |= leaves(root, root["$defs"][ref.removeprefix("#/$defs/")], path, (*refs, ref))
    return found


def without_required(schema):
    if isinstance(schema, dict):
        kept = {k: v for k, v in schema.items() if k != "required" or not isinstance(v, list)}
        return {key: without_required(value) for key, value in kept.items()}
    return [without_required(each) for each in schema] if isinstance(schema, list) else schema


@pytest.mark.slow
def test_every_leaf_is_accounted_for_and_the_value_is_valid():
    rng, count = random.Random(0), 0
    for arguments in each_schema():
        count += 1
        result, whole = map_schema(*arguments), load_state_schema(*arguments)
        assert_within_wire_bounds(result)
        ids = [*result.decisions, *(each.id for each in result.left)]
        for path in leaves(whole, whole):
            arm_or_not = r"(\w+\.)?".join(re.escape(f"{step}.") for step in path)
            is_own = any(re.match(rf"(\w+\.)?{arm_or_not}", f"{id}.") for id in ids)
            is_in_residual = any(".".join(path).startswith(f"{it.id}.") for it in result.left)
            assert is_own or is_in_residual, (arguments[1], path)
        validator = Draft202012Validator(without_required(whole))
        for _ in range(0 if has_unkept_constraint(result) else 5):
            validator.validate(random_value(rng, result))
    assert count >= 89


def test_awkward_names_collide_and_are_mapped_once_renamed():
    text = shared_data("schemas", COLLIDING).read_text(encoding="utf-8")
    with pytest.raises(InvalidInput) as caught:
        map_schema(Overlay({"s.json": text.encode()}), "s.json", None, SPEC)
    assert [each.check for each in caught.value.findings] == ["id-collision"] * 2
    text = text.replace('"sender.is_business"', '"firm"').replace('"1",', '"one",')
    result = map_schema(Overlay({"s.json": text.encode()}), "s.json", None, SPEC)
    ids = [*result.decisions, *(each.id for each in result.left)]
    names = parse_data(text, "s.json").data["properties"]
    assert {id.partition(".")[0] for id in ids} == set(names)
