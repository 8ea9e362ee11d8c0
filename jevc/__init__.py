"""Compile the rules in prompts and JSON schemas into checked build artifacts."""

__version__ = "0.2.0"

# Importing `typing` for its flag would slow every cached run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from jevc.api import load
    from jevc.errors import AnswerError, ApiError, JevcError, ProgramError, StateError
    from jevc.program.model import Program
    from jevc.program.result import DecisionResult, Result
    from jevc.runtime.evaluate import aevaluate, evaluate

__all__ = [
    "AnswerError",
    "ApiError",
    "DecisionResult",
    "JevcError",
    "Program",
    "ProgramError",
    "Result",
    "StateError",
    "aevaluate",
    "evaluate",
    "load",
]

_HOMES = {
    "AnswerError": "jevc.errors",
    "ApiError": "jevc.errors",
    "DecisionResult": "jevc.program.result",
    "JevcError": "jevc.errors",
    "Program": "jevc.program.model",
    "ProgramError": "jevc.errors",
    "Result": "jevc.program.result",
    "StateError": "jevc.errors",
    "aevaluate": "jevc.runtime.evaluate",
    "evaluate": "jevc.runtime.evaluate",
    "load": "jevc.api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'jevc' has no attribute {name!r}")
        return getattr(__import__(_HOMES[name], fromlist=[name]), name)
