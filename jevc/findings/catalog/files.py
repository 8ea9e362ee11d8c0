"""Findings about reading a file."""

from jevc.findings.model import Check

MISSING_INPUT = Check("missing-input", "A file that the spec needs does not exist.")
OUTSIDE_ROOT = Check("outside-root", "A path or a symlink leads out of the project's root.")
BAD_ENCODING = Check("bad-encoding", "A file is not UTF-8 text.")
BAD_SYNTAX = Check("bad-syntax", "A file is not well-formed YAML or JSON.")
MERGE_CONFLICT = Check("merge-conflict", "A file still holds git's conflict markers.")
DUPLICATE_ID = Check("duplicate-id", "A mapping has one key twice, or two entries share an id.")
OVER_LIMIT = Check("over-limit", "An input is past one of the documented limits.")
NEWER_FORMAT = Check("newer-format", "A file was written by a newer release of jevc.")
