"""Mapping a schema that is held in memory, and answering its questions."""

import json

from jevc.files.source import Overlay
from jevc.findings.model import Location
from jevc.program.evaluation import conclude
from jevc.program.model import Program
from jevc.program.result import result_of
from jevc.schema.mapper import map_schema

SPEC = Location("spec.jevc.yaml", 3, 9)
BOOLEAN = {"type": "boolean"}
STRING = {"type": "string"}
NULL = {"type": "null"}


def source_of(files):
    return Overlay(
        {
            path: (data if isinstance(data, str) else json.dumps(data, indent=2)).encode()
            for path, data in files.items()
        }
    )


def mapped(schema, fragment=None, kinds=None, options=None, **others):
    source = source_of({"s.json": schema, **others})
    return map_schema(source, "s.json", fragment, SPEC, kinds, **(options or {}))


def having(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def fates(result):
    return {each.id: each.fate for each in result.left}


def wire_answer(decision, picked):
    if decision.kind == "noul":
        return {"noul": float(picked)}
    return {decision.kind: picked, "confidence": 0.9}


def decoded(result, picks):
    """The value for a probability, an option or a level index by id. Others take their first."""
    answers = {
        id: wire_answer(d, picks.get(id, next(iter(d.criteria)) if d.kind == "choice" else 0))
        for id, d in result.decisions.items()
    }
    decoder = json.loads(json.dumps(result.decoder))
    program = Program("s", decisions=result.decisions, decoder=decoder)
    return result_of(program, conclude(program, {}, answers)).value
