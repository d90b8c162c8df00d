"""What the methods that search for similar playlists keep of a corpus."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from segue.data.corpus import Corpus, column
from segue.data.queries import Queries
from segue.data.rows import Floats, Rows


@dataclass(frozen=True)
class PlaylistIndex:
    playlist_tracks: Rows
    track_playlists: Rows
    recency: Floats
    idf: Floats

    @staticmethod
    def of(corpus: Corpus) -> PlaylistIndex:
        # Ranks, since a float32 cannot hold a date to the second.
        recency = column(corpus.playlists, "modified_at").rank("dense").fill_null(0).cast(pl.Float32)
        return PlaylistIndex(corpus.playlist_tracks, corpus.playlist_tracks.transposed(), np.array(recency), corpus.idf)

    def warm_seeds(self, queries: Queries) -> Rows:
        seeds, starts = queries.seed_sets, self.track_playlists.starts
        return seeds.keep(starts[seeds.ids + 1] > starts[seeds.ids])
