"""Every kind of finding that a spec can have, by name."""

from functools import cache
from importlib import import_module
from types import ModuleType

from jevc.findings.model import Check
from jevc.lint.registry import RULES

_PACKAGES = ("files", "spec", "prose", "schema", "analysis", "cases", "targets", "artifacts")


@cache
def all_checks() -> dict[str, Check]:
    checks = [check for package in _PACKAGES for check in checks_of(package)]
    return {check.name: check for check in (*checks, *(rule.check for rule in RULES))}


def checks_of(package: str) -> list[Check]:
    return checks_in(import_module(f"jevc.findings.catalog.{package}"))


def checks_in(module: ModuleType) -> list[Check]:
    return [value for value in vars(module).values() if isinstance(value, Check)]
