"""The exceptions that jevc raises. No message holds an API key or a state."""


class JevcError(Exception):
    """jevc could not do what was asked. Every other jevc exception derives from this one."""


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
