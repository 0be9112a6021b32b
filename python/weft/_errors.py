"""What the package raises, and what it warns of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mistake:
    """Something wrong at a line of the user's Python, or of a file that the workflow names."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class WeftError(Exception):
    """weft could not do what was asked. A run whose tasks fail is not an error, but a status."""


class WorkflowError(WeftError):
    """weft refused the workflow because of these mistakes."""

    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(map(str, self.mistakes))


class WeftWarning(UserWarning):
    """A warning from weft."""
