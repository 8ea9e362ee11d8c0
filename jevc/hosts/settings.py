"""A host's JSON file, which the user edits too."""

import copy
import json
import re
from typing import Any, TypeVar

from jevc.files.document import Key
from jevc.files.parsing import parse_json
from jevc.findings.catalog.targets import BROKEN_EMIT
from jevc.findings.model import InvalidInput

Container = TypeVar("Container", dict[str, Any], list[Any])


class Settings:
    def __init__(self, text: str, path: str) -> None:
        self._text = text
        self.document = parse_json(text if text.strip() else "{}", path)
        self.data = self.checked(copy.deepcopy(self.document.data), {})

    @property
    def text(self) -> str:
        """The file as it was, to the byte, unless an entry has changed."""
        if self.data == self.document.data:
            return self._text
        indent = re.search(r"^[ \t]+", self._text, re.MULTILINE)
        return json.dumps(self.data, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"

    def items(self, section: str, name: str) -> list[Any]:
        holder = self.checked(self.data.get(section, {}), {}, section)
        return self.checked(holder.get(name, []), [], section, name)

    def put(self, section: str, name: str, items: list[Any]) -> None:
        """A list that this empties goes, and so does its section."""
        if items:
            self.data.setdefault(section, {})[name] = items
        elif self.items(section, name):
            del self.data[section][name]
            if not self.data[section]:
                del self.data[section]

    def checked(self, value: Any, like: Container, *keys: Key) -> Container:
        if isinstance(value, type(like)):
            return value
        wanted = "an object" if isinstance(like, dict) else "a list"
        message = f"the host needs {wanted} here, and jevc cannot add its entries without one"
        raise InvalidInput(BROKEN_EMIT.at(self.document.locate(*keys), message, "correct it"))


def merged(earlier: Any, later: Any) -> Any:
    """Two objects as one. Of any other values, the later one."""
    return earlier | later if isinstance(earlier, dict) and isinstance(later, dict) else later
