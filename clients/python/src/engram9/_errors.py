class Engram9Error(Exception):
    """A call failed. The message, hint and code are the server's, if it answered."""

    def __init__(self, message: str, hint: str = "", status: int | None = None, code: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.status = status
        self.code = code
        self.idempotency_key: str | None = None
        """Send the call again with this key, and it is not done twice."""

    def __str__(self) -> str:
        return (self.code and f"{self.code}: ") + self.message + (self.hint and f"\nhint: {self.hint}")


class NoAnswerError(Engram9Error):
    """The server is down, or did not answer in time. A write may still have landed."""
