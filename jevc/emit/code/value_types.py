"""The type of the value that a decoder gives, in either language."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from jevc.emit.code.literals import PYTHON, TYPESCRIPT, bracketed, key, literal, quoted
from jevc.program.model import Program


class _Constant(NamedTuple):
    value: Any


class _List(NamedTuple):
    item: "_Union"


class _Object(NamedTuple):
    fields: dict[str, "_Union"]


_Union = list[_Constant | _List | _Object]


def python_type(program: Program) -> str:
    """Statements, of which the last defines `Value`."""
    statements: list[str] = []
    value = _in_python(_type(program, program.decoder), statements)
    return "\n".join([*statements, f"Value: TypeAlias = {value}"])


def typescript_type(program: Program) -> str:
    return _in_typescript(_type(program, program.decoder), 0)


def _type(program: Program, plan: Mapping[str, Any] | None) -> _Union:
    """Mapped questions are always asked, so no field of a plan is ever left out."""
    if plan is None:
        return [_Constant(None)]
    if "object" in plan:
        return _objects(program, plan)
    if "members" in plan:
        return [_List([_Constant(value) for value in plan["members"].values()])]
    return [_Constant(value) for value in _values(program, plan)]


def _values(program: Program, plan: Mapping[str, Any]) -> list[Any]:
    if "const" in plan:
        return [plan["const"]]
    if "noul" in plan:
        return list(plan.get("values", {"true": True, "false": False}).values())
    if "score" in plan:
        decision = program.decisions[plan["score"]]
        return list(range(decision.offset, decision.offset + len(decision.criteria)))
    values = plan.get("values", {})
    return [values.get(option, option) for option in program.decisions[plan["choice"]].criteria]


def _objects(program: Program, plan: Mapping[str, Any]) -> _Union:
    common = {name: _type(program, inner) for name, inner in plan["object"].items()}
    if "by" not in plan:
        return [_Object(common)]
    union: _Union = []
    for arm in plan["arms"].values():
        for member in _type(program, arm):
            union.append(_Object(member.fields | common) if isinstance(member, _Object) else member)
    return union


def _in_python(union: _Union, statements: list[str]) -> str:
    constants, others = [], []
    for member in union:
        if isinstance(member, _List):
            others.append(f"list[{_in_python(member.item, statements)}]")
        elif isinstance(member, _Object):
            others.append(_typed_dict(member, statements))
        elif type(member.value) in _NOT_LITERAL:
            others.append(_NOT_LITERAL[type(member.value)])
        else:
            constants.append(literal(member.value, PYTHON))
    if sorted(constants) == ["False", "True"]:
        others.insert(0, "bool")
    elif constants:
        others.insert(0, f"Literal[{', '.join(constants)}]")
    return " | ".join(dict.fromkeys(others))


_NOT_LITERAL = {float: "float", list: "list[Any]", dict: "dict[str, Any]", type(None): "None"}


def _typed_dict(member: _Object, statements: list[str]) -> str:
    """In the form of a call, since a field may have any name."""
    items = []
    for name, union in member.fields.items():
        items.append(f"{quoted(name)}: {_in_python(union, statements)}")
    type_name = f"_Object{len(statements) + 1}"
    fields = bracketed("{", items, "}", PYTHON, 0, 40)
    statements.append(f"{type_name} = TypedDict({quoted(type_name)}, {fields})")
    return type_name


def _in_typescript(union: _Union, depth: int) -> str:
    texts = []
    for member in union:
        if isinstance(member, _List):
            texts.append(f"({_in_typescript(member.item, depth)})[]")
        elif isinstance(member, _Object):
            items = []
            for name, inner in member.fields.items():
                items.append(f"{key(name, TYPESCRIPT)}: {_in_typescript(inner, depth + 1)}")
            texts.append(bracketed("{", items, "}", TYPESCRIPT, depth, 40))
        else:
            texts.append(literal(member.value, TYPESCRIPT, depth))  # JSON is its own type there
    return " | ".join(dict.fromkeys(texts))
