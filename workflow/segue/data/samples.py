"""The samples' names, and the corpus that each one's methods learn from. All other code takes them from here."""

from segue.data.layout import FULL

CHALLENGE = "challenge"
# Methods are tuned on the first sample and reported on the second. The third shows what a tenth of the corpus gives.
TUNING, REPORTED, SMALL = "large1", "large2", "small"
SAMPLES = (TUNING, REPORTED, SMALL)
LOCAL, BEFORE_TUNING = "local", "tuning"

# Under `time` and `own` the local corpus keeps all that it may, so the tuning sample needs a corpus without it.
TRAINING = {
    "challenge": {TUNING: LOCAL, REPORTED: LOCAL, SMALL: SMALL},
    "last": {TUNING: LOCAL, REPORTED: LOCAL},
    "time": {TUNING: BEFORE_TUNING, REPORTED: LOCAL},
    "own": {TUNING: BEFORE_TUNING, REPORTED: LOCAL},
}


def corpus_of(protocol: str) -> dict[str, str]:
    """The corpus for each set of queries, the challenge set first."""
    return {CHALLENGE: FULL} | TRAINING[protocol]


def scored_samples(protocol: str) -> list[str]:
    """Only the paper's tables need every method on every sample."""
    return list(SAMPLES) if protocol == "challenge" else [REPORTED]
