"""The failures on the Java side that callers tell apart."""

from bridge.errors import UnreachableError


class NotInstalledError(UnreachableError):
    """Java or Pogamut is missing. The direct client needs neither."""


class UnfitError(NotInstalledError):
    """A Pogamut was found that Smith cannot use. Its `version` is empty if the jars do not tell it."""

    def __init__(self, message: str, version: str = "") -> None:
        super().__init__(message)
        self.version = version


class JavaError(UnreachableError):
    """A call threw an exception in the JVM, which is still usable."""

    def __init__(self, java_class: str, reason: str) -> None:
        super().__init__(java_class, reason)
        self.java_class = java_class
        self.reason = reason

    def __str__(self) -> str:
        return f"Java threw {self.java_class}: {self.reason}"
