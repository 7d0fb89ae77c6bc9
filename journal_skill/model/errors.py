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
        return {"committed": False, "reason": self.reason, "message": self.message}


def invalid(message: str) -> JournalError:
    return JournalError("invalid", message)
