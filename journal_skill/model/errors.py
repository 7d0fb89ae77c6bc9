"""The one exception that users meet."""


class JournalError(Exception):
    """A refusal. `reason` is a stable word for programs; the message says what to do next."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message

    def reply(self) -> dict[str, object]:
        """After a fault, nobody knows what was committed. A file's name may not be Unicode, which JSON must be."""
        committed = None if self.reason == "internal" else False
        return {
            "committed": committed,
            "reason": self.reason,
            "message": self.message.encode(errors="replace").decode(),
        }


def invalid(message: str) -> JournalError:
    return JournalError("invalid", message)
