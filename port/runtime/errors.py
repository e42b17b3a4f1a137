"""The exceptions that translated code raises."""

from port.values import Value


class OctaveError(RuntimeError):
    """What `error` raises, and what a helper raises where Octave's built-in would."""

    def __init__(self, message: str, identifier: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.identifier = identifier


class NotCoveredError(NotImplementedError):
    """A form of a built-in that Octave may accept and this runtime does not. No `catch` block swallows it."""

    def __init__(self, form: str) -> None:
        super().__init__(f"{form} is not supported by port.runtime")


def caught(exception: BaseException) -> dict[str, Value]:
    """The struct that `catch err` gives."""
    if isinstance(exception, NotImplementedError):
        raise exception
    return {"message": str(exception), "identifier": getattr(exception, "identifier", ""), "stack": {}}
