"""Bounds on input, well above real use. docs/reference/limits.md says what happens past each."""

FILE_BYTES = 8 * 2**20
DATA_FILE_BYTES = 128 * 2**20  # case files and recordings
NESTING = 64
DOCUMENT_NODES = 1_000_000  # keys and values in one YAML or JSON file
DOCUMENT_FAULTS = 1_000
ALIAS_NODES = 100_000
ALIAS_CHARACTERS = 8 * 2**20
IMPORT_DEPTH = 16
SCHEMA_NODES = 100_000
SHELL_LINE_CHARACTERS = 256 * 2**10
REGEX_SECONDS = 0.5
FILE_REGEX_SECONDS = 2  # for `adds` or `removes` on one side of one file
ASKED_CHARACTERS = 12_000  # of added text, in one request
