"""The simple commands that a shell line may run."""

from jevc.limits import SHELL_LINE_CHARACTERS
from jevc.shell.model import (
    COMPUTED,
    Command,
    Unparsed,
    Words,
    is_plain,
)
from jevc.shell.running.flow import (
    Flow,
    Shell,
)
from jevc.shell.running.walker import Walker
from jevc.shell.syntax import HOLE


def simple_commands(
    line: str, folder: str = "", wrappers: Words = (), is_powershell: bool = False
) -> list[Command] | None:
    """The commands of a line, each wrapper before what it wraps. None if it cannot be read."""
    if len(line) > SHELL_LINE_CHARACTERS or not is_plain(line) or HOLE in line:
        return None
    walker = Walker(wrappers)
    start = Flow((Shell().moved_to(folder)._replace(previous_folder=COMPUTED),))
    try:
        statement = walker.parse(line.removeprefix("\ufeff").replace("\r\n", "\n"), is_powershell)
        succeeded = walker.line(statement, start, is_powershell).ok.succeeded
    except (Unparsed, RecursionError):
        return None
    return [
        command._replace(fails_line=bool(succeeded & command.bit)) for command in walker.commands
    ]
