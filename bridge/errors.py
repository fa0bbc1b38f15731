"""The errors that a user is meant to read. The command line prints them without a traceback."""


class SmithError(Exception):
    """Its message is a sentence for the user: what is wrong, where, and the cure."""


class InputError(SmithError):
    """A file, option or name that the user gave cannot be used. Exit status 2."""


class UnreachableError(SmithError):
    """The game or Java could not be reached, or stopped answering. Exit status 3."""
