"""Findings about a lift response."""

from jevc.findings.model import Check

BROKEN_RESPONSE = Check(
    "broken-response", "A lift response is outdated, or names what is not there."
)
UNEDITABLE_FILE = Check("uneditable-file", "`lift` cannot edit a file without changing more of it.")
