"""Specs and changes in a few words, for the tests of rules about a change."""

import textwrap

from jevc.files.source import Overlay
from jevc.program.change import FileChange, Texts
from jevc.spec.loader import load_spec

SPEC = "guard.jevc.yaml"
HEAD = "version: 1\nstate: tool-call\n"


def spec_of(body):
    return load_spec(Overlay({SPEC: (HEAD + textwrap.dedent(body)).encode()}), SPEC)


def program_of(body):
    return spec_of(body).program


def one_rule(keys, then="deny"):
    """A program whose only pattern, `p`, has these keys."""
    return program_of(f"patterns:\n  p: {{{keys}, then: {then}}}\n")


def file(path, before=None, after=None):
    status = "modified"
    if before is None:
        status = "created"
    elif after is None:
        status = "deleted"
    return FileChange(path, status, Texts(before or "", after or "").themselves)
