"""The one exception that users meet."""

from collections.abc import Mapping

Asks = Mapping[str, str | Mapping[str, str] | None]
"""The arguments that may answer a question, each with its likely value or None. A form shows a field for each."""


class JournalError(Exception):
    """A refusal. `reason` is a stable word for programs; the message says what to do next."""

    def __init__(self, reason: str, message: str, asks: Asks | None = None) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message
        self.asks = asks or {}

    def __str__(self) -> str:
        return self.message

    def reply(self) -> dict[str, object]:
        """After a fault, nobody knows what was committed. A file's name may not be Unicode, which JSON must be."""
        committed = None if self.reason == "internal" else False
        return {
            "committed": committed,
            "reason": self.reason,
            "message": self.message.encode(errors="replace").decode(),
            **({"asks": self.asks} if self.asks else {}),
        }


def invalid(message: str, asks: Asks | None = None) -> JournalError:
    return JournalError("invalid", message, asks)
