"""Which playlists the ranker learns from, how each is masked, and which are held out together."""

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import CATEGORIES, Category, ordinary, warm_lengths
from segue.data.rows import Flags, Ints
from segue.ranker.settings import RankerSettings

# A fold takes little of the corpus, so that its queries meet nearly the statistics that others will.
FOLD_SHARE = 0.05
# The share of the playlists that one network may go without. A small corpus is cut further, but never beyond half.
WITHHELD_SHARE, MOST_WITHHELD = 1 / 3, 0.5
# Further playlists would teach the scorer little more, but would cost more folds and be lost to the networks.
QUERIES_PER_PLAYLIST = 3
# At most this share of the masks imitates the challenge's categories. The others follow the corpus's own lengths.
CHALLENGE_SHARE = 0.8
# How often one playlist may be masked for one category, and in the corpus's own way.
MASKS_PER_CATEGORY, OWN_MASKS = 4, 4
# A category takes playlists from this share of its shortest length to this share of its longest.
SHORTER, LONGER = 0.6, 1.5
FEWEST_HIDDEN = 3
# Of a playlist's first masks in a category, this share is exact. The others multiply the seeds by a factor in
# this range, up to a share of the playlist.
EXACT_SHARE, LEAST_FACTOR, MOST_FACTOR, MOST_SHOWN = 0.7, 0.4, 2.0, 0.7
TITLED_SHARE, DECLARED_SHARE = 0.7, 0.75
# Of the corpus's own masks, these shares hide only the last track or few, and show scattered tracks.
NEARLY_WHOLE_SHARE, SCATTERED_SHARE = 0.3, 0.15
# In this share of the masks, all or half of the seeds are known only by their artist.
UNKNOWN_SONGS_SHARE = 0.05


def too_few(corpus: Corpus, settings: RankerSettings) -> str | None:
    """Why the corpus is too small to train on, if it is."""
    usable = np.count_nonzero(_lengths(corpus) > 1)
    playlists = int(usable * min(1, MOST_WITHHELD * settings.network_count or 1))
    if playlists >= settings.fewest_playlists:
        return None
    return f"the corpus has {playlists} playlists to train on, and the ranker needs {settings.fewest_playlists}"


def plan(corpus: Corpus, settings: RankerSettings) -> pl.DataFrame:
    """One row for each training query: playlist, seeds, titled, scattered, declared, unknown, ordinary and fold.

    `unknown` is the share of the seeds that count only by their artist. The network numbered `network` must
    not see the playlist, and describes its queries.
    """
    rng = np.random.default_rng(settings.seed)
    lengths, is_ordinary = _lengths(corpus), ordinary(corpus, settings.follower_limit)
    playlists = _training_playlists(lengths, is_ordinary, settings, rng)
    quota = int(settings.queries * CHALLENGE_SHARE / len(CATEGORIES))
    categories = [category for category in CATEGORIES if category.seeds or corpus.titles.count()]
    masks = pl.concat([_as_in_challenge(each, playlists, lengths, is_ordinary, quota, rng) for each in categories])
    own = np.tile(playlists, OWN_MASKS)[: settings.queries - len(masks)]
    masks = pl.concat([masks, _by_own_length(own, lengths[own], rng)])

    chosen = masks["playlist"].to_numpy()
    networks = max(settings.network_count, 1)
    folds = networks * int(np.ceil(len(np.unique(chosen)) / (corpus.size * FOLD_SHARE * networks)))
    unknown = (rng.random(len(masks)) < UNKNOWN_SONGS_SHARE * (corpus.artist_count > 0)) * rng.choice(
        [0.5, 1], len(masks)
    )
    return masks.with_columns(
        declared=rng.random(len(masks)) < DECLARED_SHARE,
        unknown=unknown,
        ordinary=is_ordinary[chosen],
        # Copies of a playlist share a signature, and so a fold.
        fold=(corpus.signatures[chosen] % np.uint64(folds)).astype(np.int64),
    ).with_columns(network=pl.col("fold") % networks)


def _lengths(corpus: Corpus) -> Ints:
    """Without the tracks that no other playlist holds, which are cold in this one's fold."""
    return warm_lengths(corpus, corpus.track_counts > 1)


def _training_playlists(lengths: Ints, is_ordinary: Flags, settings: RankerSettings, rng: np.random.Generator) -> Ints:
    """In a random order, the ordinary ones first."""
    playlists = rng.permutation(np.flatnonzero(lengths > 1))
    usual, followed = playlists[is_ordinary[playlists]], playlists[~is_ordinary[playlists]]
    wanted, most_usual = settings.queries // QUERIES_PER_PLAYLIST, len(usual)
    if networks := settings.network_count:
        wanted = min(wanted, int(networks * WITHHELD_SHARE * len(playlists)))
        # Each network must be left enough ordinary playlists too.
        most_usual = int(networks * MOST_WITHHELD * len(usual))
    wanted = max(wanted, settings.fewest_playlists)
    return np.concatenate([usual[: max(most_usual, wanted - len(followed))], followed])[:wanted]


def _as_in_challenge(
    category: Category, playlists: Ints, lengths: Ints, is_ordinary: Flags, quota: int, rng: np.random.Generator
) -> pl.DataFrame:
    """Ordinary playlists first, then much-followed ones, then the ordinary again under other numbers of seeds."""
    shortest, longest = max(category.seeds + FEWEST_HIDDEN, category.shortest * SHORTER), category.longest * LONGER
    fitting = rng.permutation(playlists[(lengths[playlists] >= shortest) & (lengths[playlists] <= longest)])
    usual, followed = fitting[is_ordinary[fitting]], fitting[~is_ordinary[fitting]]
    once = np.concatenate([usual, followed[: quota // 2]])
    chosen = np.concatenate([once, np.tile(usual, MASKS_PER_CATEGORY - 1 if category.seeds else 0)])[:quota]
    exact = (np.arange(len(chosen)) < len(once)) & (rng.random(len(chosen)) < EXACT_SHARE)
    factors = np.exp(rng.uniform(np.log(LEAST_FACTOR), np.log(MOST_FACTOR), len(chosen)))
    varied = np.minimum(np.ceil(category.seeds * factors), lengths[chosen] * MOST_SHOWN)
    keeps_title = exact | (rng.random(len(chosen)) < TITLED_SHARE) | (category.seeds == 0)
    seeds = np.where(exact, category.seeds, varied)
    return _masks(chosen, seeds, keeps_title & category.titled, np.full(len(chosen), category.scattered))


def _by_own_length(playlists: Ints, lengths: Ints, rng: np.random.Generator) -> pl.DataFrame:
    """A log-uniform number of seeds, or all but a geometric number of tracks."""
    count = len(playlists)
    nearly_whole = np.maximum(lengths - rng.geometric(2 / 3, count), 1)
    seeds = np.where(rng.random(count) < NEARLY_WHOLE_SHARE, nearly_whole, np.floor(lengths ** rng.random(count)))
    return _masks(playlists, seeds, rng.random(count) < TITLED_SHARE, rng.random(count) < SCATTERED_SHARE)


def _masks(playlists: Ints, seeds: Ints, titled: Flags, scattered: Flags) -> pl.DataFrame:
    return pl.DataFrame(
        {"playlist": playlists, "seeds": seeds.astype(np.int64), "titled": titled, "scattered": scattered}
    )
