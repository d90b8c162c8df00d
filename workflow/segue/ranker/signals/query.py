"""What kind of query it is. These features are the same for all of its candidates.

seeds                ln(1 + its distinct warm tracks)
no_seed, one_seed    whether it has none of those, or one
titled, scattered    whether it has a title, and whether its seeds are other than its first tracks
declared, rest       whether its length is declared, and ln(1 + the tracks that this leaves to come)
artists, albums      its distinct artists and albums, over its seeds and the songs that are known only by their artist
runs                 the share of its seeds that follow one by the same artist
"""

import numpy as np

from segue.ranker.batch import Batch, Features
from segue.ranker.signal import Signal


class Query(Signal):
    def describe(self, batch: Batch) -> Features:
        table, seeds, artists = batch.queries.playlists, batch.seeds, batch.index.artists.beside(batch.queries.seeds)
        warm, given = seeds.tracks.rows.lengths, np.maximum(batch.queries.seeds_and_artists()[0].lengths, 1)
        rest = np.maximum(table["length"].fill_null(0).to_numpy() - table["given"].to_numpy(), 0)
        follows = (artists.ids == np.roll(artists.ids, 1)) & (artists.places > 0)
        values = {
            "seeds": np.log1p(warm),
            "no_seed": warm == 0,
            "one_seed": warm == 1,
            "titled": batch.queries.titled,
            "scattered": table["scattered"].to_numpy(),
            "declared": rest > 0,
            "rest": np.log1p(rest),
            "artists": seeds.artists.rows.lengths / given,
            "albums": seeds.albums.rows.lengths / given,
            "runs": artists.sums(follows & (artists.ids != batch.index.artists.none)) / given,
        }
        return Features({}, values)
