"""Evaluates the trials on standard input with each program's LangChain classifier."""

import functools
import importlib
import json
import sys

import jevc

sys.path.insert(0, ".")


@functools.cache
def classifier(program):
    return importlib.import_module(f"{program}.langchain_wiring").classifier()


def outcome(program, state, _):
    try:
        result = classifier(program).invoke(state)
    except jevc.JevcError as error:
        return {"raised": str(error)}
    return {
        key: getattr(result, key) for key in ("verdict", "rules", "reason", "escalate", "value")
    }


json.dump([outcome(*trial) for trial in json.load(sys.stdin)], sys.stdout)
