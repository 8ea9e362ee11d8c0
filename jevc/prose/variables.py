"""Template variables: `{x}`, `{{ x }}` and `${x}`."""

import re
from collections.abc import Iterator

from jevc.prose.instruction_files import is_instruction_file
from jevc.prose.prompts import Prose

_NAME = r"(?P<name>[^\W\d]\w*+(?:\??\.[^\W\d]\w*+(?!\())*+)"
_CALLS = r"(?:[\w.]++\( *){0,3}"  # `{json.dumps(order)}` is about `order`
_FORMAT = r"(?:![rsa])?(?::[<>^=+,.\d%a-z]{1,12})?"
_REST = r"[^{}\n]{0,200}"
# One brace may as well start JSON or a set, so less may follow the name there.
_AFTER_NAME = rf"(?(open){_REST}|(?:(?:[.\[)]| or | if ){_REST})?{_FORMAT})"
VARIABLE = rf"(?P<open>\{{\{{|\$\{{)?(?(open)[ -]*|\{{){_CALLS}{_NAME}{_AFTER_NAME}\}}\}}?"


def template_variables(prose: Prose) -> list[str]:
    """Their names, in order. An agent's instruction file is no template, and has none."""
    names: list[str] = []
    for file in prose.files:
        if not is_instruction_file(file.path):
            names += (name for name, _ in variables_in(file.text))
    return list(dict.fromkeys(names))


def variables_in(text: str) -> Iterator[tuple[str, str]]:
    """The name of each, and how it is written."""
    for match in re.finditer(VARIABLE, text):
        yield match["name"].replace("?", ""), match[0]
