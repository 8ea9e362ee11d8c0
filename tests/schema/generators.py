"""Seeded random schemas and the properties that must hold for them. fuzz/schema.py runs more."""

import random
from collections import Counter

from jsonschema import Draft202012Validator

from jevc.findings.model import InvalidInput
from jevc.schema.state import declared, load_state_schema, top_fields
from tests.schema.support import BOOLEAN, NULL, SPEC, STRING, decoded, mapped, source_of

NAMES = ("a", "B", "type", "properties", "const", "$ref", "緊急", "two words", "x/y~", "none", "")
VALUES = ("red", "none", "null", "", "yes", "a b", "é", 0, -3, 2.5, True)
FREE = (
    STRING,
    {"type": "number", "minimum": 0, "maximum": 1},
    {"type": "integer", "minimum": 0, "maximum": 10},
    {"type": "array", "items": {"type": "object", "properties": {"x": BOOLEAN}}},
    {"anyOf": [{"enum": ["a", "b"]}, STRING]},
    {"type": "object", "additionalProperties": BOOLEAN},
    {"enum": list(range(256))},
    {"type": "boolean", "if": {"const": True}, "then": False},
    {},
)


class Generator:
    """Writes a schema as generators do, and counts what each leaf must become.

    With `compiled`, the same seed gives the compiled part: no free field, no bound on a length.
    """

    def __init__(self, seed, compiled=False):
        self.rng = random.Random(seed)
        self.compiled = compiled
        self.expected = Counter()
        self.definitions = {}
        self.schema = self.rng.choice([self.object, self.object, self.union, self.leaf])(3)
        self.schema = self.schema | {"$defs": self.definitions}

    def field(self, depth):
        makers = [self.leaf] * 4 + ([self.object, self.union] if depth else [])
        schema = self.rng.choice(makers)(depth - 1)
        for _ in range(self.rng.randint(0, 2)):
            schema = self.wrapped(schema)
        return schema

    def wrapped(self, schema):
        name = f"d{len(self.definitions)}"
        self.definitions[name] = schema
        ref = {"$ref": f"#/$defs/{name}"}
        ways = [ref, {"allOf": [ref]}, {"anyOf": [schema]}, ref | {"description": "The same."}]
        return self.rng.choice(ways)

    def leaf(self, depth):
        rng = self.rng
        values = rng.sample(VALUES, rng.randint(2, 6))
        low, count = rng.randint(-5, 5), rng.randint(2, 10)
        lower = rng.choice(
            [{"minimum": low}, {"exclusiveMinimum": low - 1}, {"minimum": low - 0.5}]
        )
        upper = rng.choice([{"maximum": low + count - 1}, {"exclusiveMaximum": low + count}])
        bounds = {} if rng.choice([True, self.compiled]) else {"minItems": 1, "maxItems": 1}
        schema, becomes = rng.choice(
            [
                (BOOLEAN, ["noul"]),
                ({"oneOf": [{"const": False, "description": "No."}, {"const": True}]}, ["noul"]),
                ({"enum": values}, ["choice"]),
                ({"enum": list(range(254))}, ["choice"]),
                ({"oneOf": [{"const": v, "description": f"{v}."} for v in values]}, ["choice"]),
                ({"type": "integer", **lower, **upper}, ["score"]),
                ({"type": "array", "items": {"enum": values}, **bounds}, ["noul"] * len(values)),
                ({"const": values[0]}, ["dropped"]),
                (NULL, ["dropped"]),
            ]
        )
        self.expected.update(becomes)
        if rng.random() < 0.3 and becomes != ["dropped"]:
            return {"anyOf": [schema, NULL]}
        return schema

    def object(self, depth, tag=None):
        self.expected["noul"] += 1
        properties = (tag or {}) | {"flag": BOOLEAN}
        for name in self.rng.sample(NAMES, self.rng.randint(0, 4)):
            if self.rng.random() < 0.75:
                properties[name] = self.field(depth)
                continue
            self.expected["residual"] += 1
            free = self.rng.choice(FREE)
            properties |= {} if self.compiled else {name: free}
        whole = {"type": "object", "required": list(properties)}
        if self.rng.random() < 0.3:
            return whole | {"allOf": [{"properties": {k: v}} for k, v in properties.items()]}
        return whole | {"properties": properties, "additionalProperties": False}

    def union(self, depth):
        self.expected["choice"] += 1
        tags = self.rng.sample(VALUES, self.rng.randint(2, 3))
        arms = [self.object(max(depth - 1, 0), {"kind": {"const": tag}}) for tag in tags]
        return {self.rng.choice(["oneOf", "anyOf"]): arms + [NULL] * self.rng.randint(0, 1)}


def soup(rng, depth=3):
    """Keywords thrown together, as no generator would. Now and then one is mistyped."""
    if depth == 0 or rng.random() < 0.15:
        return rng.choice([True, False, {}, BOOLEAN, BOOLEAN, NULL, {"const": "x"}, {"const": "y"}])

    def inner():
        return soup(rng, depth - 1)

    def several():
        return [inner() for _ in range(rng.randint(1, 3))]

    def fields():
        return {name: inner() for name in rng.sample("abc", rng.randint(1, 3))}

    types = ["null", "boolean", "integer", "number", "string", "array", "object"]
    makers = {
        "type": lambda: rng.choice([rng.choice(types), rng.sample(types, 2)]),
        "enum": lambda: rng.sample([*VALUES, None, False, [], {"a": 1}, 0.0], rng.randint(0, 4)),
        "const": lambda: rng.choice(VALUES),
        "$ref": lambda: rng.choice(["#", "#/properties/a", "#/$defs/d", "#/$defs/d", "#/enum/0"]),
        "pattern": lambda: rng.choice(["^r", "e"]),
        "multipleOf": lambda: rng.choice([1, 2, 0.5, 1.5]),
        "discriminator": lambda: rng.choice([{"mapping": 1}, "a"]),
        "description": lambda: rng.choice(["", "Text.  \n\n`x`"]),
        **dict.fromkeys(("minimum", "exclusiveMaximum", "maxLength"), lambda: rng.randint(0, 4)),
        **dict.fromkeys(("allOf", "anyOf", "oneOf", "prefixItems"), several),
        **dict.fromkeys(("items", "not", "if", "then", "additionalProperties"), inner),
        **dict.fromkeys(("properties", "dependentSchemas"), fields),
    }
    weighted = [*makers, *["properties", "type", "anyOf", "oneOf", "enum"] * 3]
    schema = {key: makers[key]() for key in rng.sample(weighted, rng.randint(1, 3))}
    for keyword, implied in (
        ("properties", "object"),
        ("items", "array"),
        ("prefixItems", "array"),
    ):
        if keyword in schema:  # the mapper assumes this type, and a validator does not
            schema.setdefault("type", implied)
    if rng.random() < 0.02:
        schema[rng.choice(weighted)] = rng.choice([None, 3, "x", [], [1], {"a": 1}])
    return schema


def random_value(rng, result):
    def pick(decision):
        if decision.kind == "choice":
            return rng.choice(list(decision.criteria))
        return rng.random() * (len(decision.criteria) - 1 if decision.kind == "score" else 1)

    return decoded(result, {id: pick(decision) for id, decision in result.decisions.items()})


def assert_within_wire_bounds(result):
    for id, decision in result.decisions.items():
        assert id and decision.instructions.strip()
        if decision.kind == "choice":
            assert 2 <= len(decision.criteria) <= 255
            assert all(isinstance(option, str) and option for option in decision.criteria)
        elif decision.kind == "score":
            assert 2 <= len(decision.criteria) <= 10 and all(decision.criteria)
        else:
            assert decision.criteria is None or list(decision.criteria) == ["true", "false"]
    wordings = [decision.instructions for decision in result.decisions.values()]
    assert len(set(wordings)) == len(wordings)
    assert all(line == line.rstrip() for line in result.residual.split("\n"))


def has_unkept_constraint(result):
    return any(each.check == "unkept-constraint" for each in result.findings)


def check_generated(seed):
    generator = Generator(seed)
    result = mapped(generator.schema)
    assert_within_wire_bounds(result)
    found = Counter(decision.kind for decision in result.decisions.values())
    found.update(each.fate for each in result.left if "is not kept" not in each.reason)
    assert found == generator.expected
    validator = Draft202012Validator(Generator(seed, compiled=True).schema)
    for _ in range(3):
        validator.validate(random_value(generator.rng, result))


def check_soup(seed):
    """Any input is mapped or refused. Unless something is reported, the value is valid."""
    rng = random.Random(seed)
    schema = {"properties": {"a": soup(rng), "b": soup(rng)}, "$defs": {"d": soup(rng)}}
    try:
        result = mapped(schema)
        state = load_state_schema(source_of({"s.json": schema}), "s.json", None, SPEC)
    except InvalidInput:
        return
    assert_within_wire_bounds(result)
    assert top_fields(state) == ["a", "b"]
    assert declared(state, ["a", rng.choice(["b", 0, "length"])]) != "required"
    Draft202012Validator.check_schema(state)
    for _ in range(0 if has_unkept_constraint(result) else 3):
        try:
            Draft202012Validator(schema).validate(random_value(rng, result))
        except RecursionError:  # a schema that is its own `allOf` has no meaning
            return
