"""Findings about reading a file."""

from jevc.findings.model import Topic

TOPIC = Topic("Reading files")

MISSING_INPUT = TOPIC.add("missing-input", "A file that the spec needs does not exist.")
OUTSIDE_ROOT = TOPIC.add("outside-root", "A path or a symlink leads out of the project's root.")
BAD_ENCODING = TOPIC.add("bad-encoding", "A file is not UTF-8 text.")
BAD_SYNTAX = TOPIC.add("bad-syntax", "A file is not well-formed YAML or JSON.")
MERGE_CONFLICT = TOPIC.add("merge-conflict", "A file still holds git's conflict markers.")
DUPLICATE_ID = TOPIC.add("duplicate-id", "A mapping has one key twice, or two entries share an id.")
OVER_LIMIT = TOPIC.add("over-limit", "An input is past one of the documented limits.")
NEWER_FORMAT = TOPIC.add("newer-format", "A file was written by a newer release of jevc.")
UNREAD_FOLDER = TOPIC.add(
    "unread-folder",
    "A glob reaches a submodule that is not checked out, or a link out of the root.",
    "warning",
    adjustable=True,
)
