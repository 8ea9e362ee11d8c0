"""Every kind of finding, by name."""

from functools import cache
from importlib import import_module

from jevc.diagnostics.model import Check
from jevc.lint.registry import RULES

_PACKAGES = ("files", "spec", "prose", "schema", "analysis", "calibration", "emit", "project")


@cache
def all_checks() -> dict[str, Check]:
    modules = [import_module(f"jevc.{package}.checks") for package in _PACKAGES]
    checks = [value for it in modules for value in vars(it).values() if isinstance(value, Check)]
    return {check.name: check for check in (*checks, *(rule.check for rule in RULES))}
