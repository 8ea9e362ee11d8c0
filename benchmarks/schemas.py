"""Compiling a schema is linear in its size, and multiplying `$ref`s are refused quickly."""

import gc
import json
import time
from collections.abc import Callable
from statistics import mean, median
from typing import Any

from jevc.compiler.pipeline import compile_spec
from jevc.files.source import Overlay

SPEC = b"version: 1\nmodel: jev-1.14.0\nschema: wide.json\n"
FIELDS = (
    {"type": "boolean"},
    {"$ref": "#/$defs/Team"},
    {"anyOf": [{"$ref": "#/$defs/Team"}, {"type": "null"}]},
    {"type": "integer", "minimum": 1, "maximum": 5},
    {"type": "string"},
)


def wide(count: int) -> dict[str, Any]:
    properties = {f"p{n}": FIELDS[n % 5] | {"description": f"Fact {n}?"} for n in range(count)}
    return {"properties": properties, "$defs": {"Team": {"enum": ["billing", "other"]}}}


def doubling(wrap: Callable[[Any], Any]) -> dict[str, Any]:
    """A few kilobytes that stand for 2**30 fields."""
    levels = {
        f"d{n}": {"properties": dict.fromkeys("ab", wrap({"$ref": f"#/$defs/d{n + 1}"}))}
        for n in range(30)
    }
    return {"$ref": "#/$defs/d0", "$defs": levels | {"d30": {"type": "boolean"}}}


def seconds(schema: dict[str, Any], expected_errors: list[str]) -> float:
    source = Overlay({"wide.jevc.yaml": SPEC, "wide.json": json.dumps(schema, indent=2).encode()})
    gc.collect()
    gc.disable()  # as timeit does: a full collection costs by all else that the process holds
    try:
        start = time.process_time()
        report = compile_spec(source, "wide.jevc.yaml")
        spent = time.process_time() - start
    finally:
        gc.enable()
    errors = [finding.check for finding in report.findings if finding.severity == "error"]
    if errors != expected_errors:
        raise RuntimeError(f"expected the errors {expected_errors}, and got {errors}")
    return spent


def measure() -> list[tuple[str, float, float]]:
    """(label, ratio of CPU time, limit). Ten small runs face one large, to share the noise."""
    seconds(wide(200), [])  # imports
    runs = [
        (mean(seconds(wide(200), []) for _ in range(10)), seconds(wide(2000), [])) for _ in range(7)
    ]
    small, large = map(median, zip(*runs, strict=True))
    plain = seconds(doubling(lambda ref: ref), ["over-limit"])
    nullable = seconds(doubling(lambda ref: {"anyOf": [ref, {"type": "null"}]}), ["over-limit"])
    return [
        ("schema: 2,000 properties against 200", median(b / a for a, b in runs), 11),
        ("schema: refusing 2^30 fields against 200 properties", plain / small, 1),
        ("schema: refusing 2^30 nullable fields against 2,000 properties", nullable / large, 6),
    ]
