"""The one error that the command line shows without a traceback."""


class UserError(Exception):
    """A mistake that the user can mend. The message is one line: the cause, then the mend."""
