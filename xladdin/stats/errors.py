"""What a measure raises instead of returning a doubtful number."""


class StatsError(ValueError):
    """The input does not suit the measure."""


class OutOfRangeError(StatsError):
    """A number is impossible, such as a negative count, or past a stated limit."""


class UndefinedError(StatsError, ZeroDivisionError):
    """The input is sound, but the measure divides by zero on it."""
