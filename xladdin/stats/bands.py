"""Words for a value of kappa."""

from math import inf, nextafter

from xladdin.stats.checks import Option
from xladdin.stats.errors import OutOfRangeError


class Bands(Option):
    """Whose words to use."""

    LECTURE = "lecture"
    LANDIS_KOCH = "landis-koch"
    ALTMAN = "altman"


_BELOW_ZERO = nextafter(0, -inf)
_ABOVE_ZERO = {0.2: "Slight", 0.4: "Fair", 0.6: "Moderate", 0.8: "Substantial", 1.0: "Almost Perfect"}
_WORDS_UP_TO = {
    Bands.LECTURE: {_BELOW_ZERO: "Chance Agreement", 0.0: "Poor", **_ABOVE_ZERO},
    Bands.LANDIS_KOCH: {_BELOW_ZERO: "Poor", **_ABOVE_ZERO},
    Bands.ALTMAN: {0.2: "Poor", 0.4: "Fair", 0.6: "Moderate", 0.8: "Good", 1.0: "Very Good"},
}


def kappa_label(kappa: float, scale: str = Bands.LECTURE) -> str:
    """The band that holds kappa, rounded to 12 decimals. Each band includes its upper limit."""
    kappa = round(kappa, 12)
    if not -1 <= kappa <= 1:
        raise OutOfRangeError(f"Kappa lies from −1 to 1, so it cannot be {kappa:g}.")
    return next(word for limit, word in _WORDS_UP_TO[Bands(scale)].items() if kappa <= limit)
