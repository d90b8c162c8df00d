"""Which playlists the ranker learns from, how each is masked, and which are held out together."""

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import CATEGORIES, ordinary, warm_lengths

MASKS_PER_CATEGORY = 4
# A fold takes little of the corpus, so that its queries meet nearly the statistics that others will.
FOLD_SHARE = 0.05
FEWEST_HIDDEN = 3
SHARE_AS_IN_CHALLENGE, SHARE_WITH_LENGTH = 0.7, 0.75


def plan(corpus: Corpus, queries: int, most_followers: int, seed: int) -> pl.DataFrame:
    """Up to so many masks: playlist, seeds, titled, scattered, declared, ordinary and fold.

    The challenge's categories share them equally. Each takes ordinary playlists first, then
    much-followed ones, then the ordinary again under other numbers of seeds.
    """
    rng = np.random.default_rng(seed)
    lengths, modest = warm_lengths(corpus, corpus.track_counts > 1), ordinary(corpus, most_followers)
    wanted, tables = queries // len(CATEGORIES), []
    for category in CATEGORIES:
        shortest, longest = max(category.seeds + FEWEST_HIDDEN, category.shortest * 0.6), category.longest * 1.5
        pool = rng.permutation(np.flatnonzero((lengths >= shortest) & (lengths <= longest)))
        usual, others = pool[modest[pool]], pool[~modest[pool]]
        once = np.concatenate([usual, others[: wanted // 2]])
        playlists = np.concatenate([once, np.tile(usual, (MASKS_PER_CATEGORY - 1) * (category.seeds > 0))])[:wanted]
        exact = (np.arange(len(playlists)) < len(once)) & (rng.random(len(playlists)) < SHARE_AS_IN_CHALLENGE)
        other = np.minimum(
            np.ceil(category.seeds * np.exp(rng.uniform(-0.9, 0.7, len(playlists)))), lengths[playlists] * 0.7
        )
        masks = {"playlist": playlists, "seeds": np.where(exact, category.seeds, other).astype(np.int64)}
        masks |= {"titled": (exact | (rng.random(len(playlists)) < 0.7) | (category.seeds == 0)) & category.titled}
        tables.append(pl.DataFrame(masks).with_columns(scattered=category.scattered))

    table = pl.concat(tables)
    if not corpus.titles.count():
        table = table.filter(pl.col("seeds") > 0)
    playlists = table["playlist"].to_numpy()
    folds = max(1, int(np.ceil(len(np.unique(playlists)) / (corpus.size * FOLD_SHARE))))
    return table.with_columns(
        declared=rng.random(len(table)) < SHARE_WITH_LENGTH,
        ordinary=modest[playlists],
        fold=(corpus.signatures[playlists] % np.uint64(folds)).astype(np.int64),
    )
