"""The protocol `challenge`: the samples LARGE1, LARGE2 and SMALL (section 2.3.2)."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from segue.data.corpus import Corpus, column
from segue.data.filtering import firsts
from segue.data.masking import CATEGORIES, Answers, Category, masked, ordinary, warm_lengths
from segue.data.ordering import with_fair_order
from segue.data.queries import Queries
from segue.data.rows import Flags, Floats, Ints
from segue.data.samples import LOCAL, REPORTED, SAMPLES, SMALL, TRAINING, TUNING

# A category leaves most of the playlists that fit it to the others, and to training.
MOST_OF_A_POOL = 0.4
# Categories weigh the same, so a nearly empty one would swamp the overall figures with its noise.
LEAST_OF_A_QUOTA = 0.1


def draw(
    corpus: Corpus, challenge: Queries | None, per_category: int, largest_share: float, most_followers: int, seed: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Who is in which sample, and how many each category wanted.

    The first table has a mask for each sampled playlist, and a row with the sample `tenth` for
    each playlist of SMALL's corpus.
    """
    rng = np.random.default_rng(seed)
    large = max(1, min(per_category, int(corpus.size * largest_share / len(CATEGORIES))))
    wanted = dict(zip(SAMPLES, (large, large, max(large // 10, min(large, 10))), strict=True))
    tenth = rng.permutation(corpus.size) < max(1, corpus.size // 10)
    lengths = {
        "large": warm_lengths(corpus, corpus.track_counts > 1),
        "small": warm_lengths(corpus, corpus.playlist_tracks.take(np.flatnonzero(tenth)).column_counts() > 0),
    }
    free = testable(corpus, most_followers) & ~np.isin(corpus.signatures, corpus.signatures[tenth])
    has_title = (corpus.titles.str.strip_chars() != "").fill_null(False).to_numpy()

    members, quotas = [pl.DataFrame({"sample": "tenth", "playlist": np.flatnonzero(tenth)})], []
    for category in reversed(CATEGORIES):
        # A corpus without titles still fills the categories that have seeds.
        fit = has_title if category.titled and (has_title.any() or not category.seeds) else np.ones_like(has_title)
        for names, size in (([TUNING, REPORTED], lengths["large"]), ([SMALL], lengths["small"])):
            pool = _by_chance(size, free & fit, category, _challenge_lengths(challenge, category), rng)
            count = min(wanted[names[0]], int(len(pool) * MOST_OF_A_POOL / 2))
            count *= count >= wanted[names[0]] * LEAST_OF_A_QUOTA
            for name, chosen in zip(
                names, np.split(rng.permutation(pool[: count * len(names)]), len(names)), strict=True
            ):
                free[chosen] = False
                members.append(_masks(name, np.sort(chosen), category))
                quotas.append({"sample": name, "category": category.name, "wanted": wanted[name]})
    return pl.concat(members, how="diagonal_relaxed"), pl.DataFrame(quotas[::-1])


def testable(corpus: Corpus, most_followers: int) -> Flags:
    """The ordinary playlists, and of each set of copies only one, so that the samples share no playlist."""
    return ordinary(corpus, most_followers) & firsts(corpus.signatures)


def held_out(corpus: Corpus, members: pl.DataFrame) -> dict[str, Corpus]:
    """The corpora `local` and `small`, which know nothing of any sample."""
    in_tenth = pl.col("sample") == "tenth"
    tenth = np.isin(np.arange(corpus.size), members.filter(in_tenth)["playlist"].to_numpy())
    return {LOCAL: corpus.without(members.filter(~in_tenth)["playlist"].to_numpy()), SMALL: corpus.only(tenth)}


def samples(
    corpus: Corpus, members: pl.DataFrame, corpora: dict[str, Corpus], seed: int
) -> Iterator[tuple[str, Queries, Answers]]:
    """Each sample. Its masks count the `unknown` tracks, which were dropped because its training corpus lacks them."""
    corpus = with_fair_order(corpus, seed)
    for name, training in TRAINING["challenge"].items():
        warm, masks = corpora[training].track_counts > 0, members.filter(sample=name)
        sets = corpus.sequences.take(masks["playlist"].to_numpy()).distinct()
        ids = column(corpus.playlists, "pid").gather(masks["playlist"])
        masks = masks.with_columns(playlist_id=ids, unknown=sets.keep(~warm[sets.ids]).lengths)
        yield name, *masked(corpus, masks, warm, seed)


def _masks(sample: str, playlists: Ints, category: Category) -> pl.DataFrame:
    mask = {key: pl.lit(getattr(category, key)) for key in ("seeds", "titled", "scattered")}
    return pl.DataFrame({"playlist": playlists}).with_columns(
        sample=pl.lit(sample), category=pl.lit(category.name), **mask
    )


def _challenge_lengths(challenge: Queries | None, category: Category) -> Ints:
    if challenge is None:
        return np.empty(0, np.int64)
    alike = challenge.playlists.filter(
        pl.col("title").is_not_null() == category.titled,
        pl.col("length") > category.seeds,
        given=category.seeds,
        scattered=category.scattered,
    )
    return alike["length"].to_numpy()


def _by_chance(lengths: Ints, free: Flags, category: Category, models: Ints, rng: np.random.Generator) -> Ints:
    """The playlists that fit, in a random order whose start has lengths like `models`, if there are any."""
    shortest, longest = (models.min(), models.max()) if len(models) else (category.shortest, category.longest)
    (pool,) = np.nonzero(free & (lengths >= shortest) & (lengths <= longest))
    chances: Floats = np.ones(len(pool))
    if len(models) and len(pool):
        sizes = lengths[pool]
        chances = (np.bincount(np.minimum(models, sizes.max()))[sizes] + 0.01) / np.bincount(sizes)[sizes]
    return pool[np.argsort(rng.exponential(size=len(pool)) / chances)]
