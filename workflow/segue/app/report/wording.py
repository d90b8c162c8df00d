"""Numbers and metrics as the report writes them."""

NO_VALUE = "\N{EN DASH}"
# Each metric's name, and what it measures in {first}.
METRICS = {
    "ndcg": ("NDCG", "how many of the hidden tracks are among {first}, and how early, from 0 to 1"),
    "recall": ("Recall", "the share of the hidden tracks that are among {first}"),
    "precision": ("Precision", "the share of {first} that are hidden tracks"),
    "map": ("MAP", "the precision at each hit among {first}, summed and divided by the number of hidden tracks"),
    "mrr": ("MRR", "one over the rank of the first hit, or 0 if there is none among {first}"),
    "hit_rate": ("Hit rate", "the share of playlists that have a hidden track among {first}"),
    "r_precision": ("R-precision", "the share of the hidden tracks found among as many suggestions as are hidden"),
    "r_precision_artist": ("R-precision with artists", "R-precision, with a quarter added for each right artist"),
    "clicks": ("Clicks", "how many pages of ten a listener skips before the first hit, or 51; fewer is better"),
}


def label(metric: str) -> str:
    name, at, cutoff = metric.partition("@")
    return METRICS[name][0] + at + cutoff


def meaning(metric: str) -> str:
    name, _, cutoff = metric.partition("@")
    return METRICS[name][1].format(first=f"the first {cutoff} suggestions" if cutoff else "the 500 suggestions")


def number(value: float | None, spec: str = ",.0f") -> str:
    """What rounds to zero has no sign."""
    if value is None:
        return NO_VALUE
    text = format(value, spec)
    return text.replace("-", "\N{MINUS SIGN}") if text.strip("+-0.%") else text.lstrip("+-")


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} second{'s' * (round(seconds) != 1)}"
    return f"{seconds / 60:.0f} minutes" if seconds < 2 * 3600 else f"{seconds / 3600:.1f} hours"
