"""jevc's exceptions and exit statuses. No message holds an API key or a state."""

FOUND_A_FAULT = 1
COULD_NOT_RUN = 2
INTERRUPTED = 130


class JevcError(Exception):
    """jevc could not do what was asked. Every other jevc exception derives from this one."""

    def __init__(self, *args: object, help: str | None = None) -> None:
        super().__init__(*args)
        self.help = help

    @property
    def cause(self) -> str:
        """What went wrong, without the help."""
        return super().__str__()

    def __str__(self) -> str:
        return f"{self.cause}; {self.help}" if self.help else self.cause


class ProgramError(JevcError):
    """A spec, a compiled program or a file that they name is invalid."""


class StateError(JevcError):
    """The state cannot be evaluated, so nothing was sent."""


class AnswerError(JevcError):
    """An answer that was asked for is missing, mistyped or out of range."""


class ApiError(JevcError):
    """The call to the model failed. `status` is the HTTP status, if a response came."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
