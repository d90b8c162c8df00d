"""The catalogue's tracks that no playlist holds yet, which only their artist and album can speak for.

new                      whether the candidate is one
of_artist, on_album      if so, ln(1 + how many such tracks its artist has), and its album
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.data.rows import Flags, Rows
from segue.ranker.batch import Batch, Features
from segue.ranker.index import Groups
from segue.ranker.loops import expanded
from segue.ranker.search import Search, best_of
from segue.ranker.signal import Material, Signal

TRACKS_PER_GROUP = 20
# At most this share of the candidates are new.
NEW_SHARE = 0.25
# The weights of the square root of a seed artist's or album's prominence, and of an artist's relative support.
SEED_OFFER, SUPPORT_OFFER = 0.3, 0.1


@dataclass(frozen=True)
class NewReleases(Signal):
    new: Flags
    by_artist: Rows
    by_album: Rows

    @classmethod
    def fit(cls, material: Material) -> Self:
        new = material.corpus.new_tracks

        def listed(groups: Groups) -> Rows:
            (tracks,) = np.nonzero(new & (groups.of_track != groups.none))
            return Rows.of_pairs(groups.of_track[tracks], tracks, groups.tracks.height, len(new))

        return cls(new, listed(material.index.artists), listed(material.index.albums))

    def offer(self, search: Search, most: int) -> Rows | None:
        """Those of the seeds' artists and albums, and of the supported artists."""
        if not len(self.by_artist.ids) + len(self.by_album.ids):
            return None
        artists, albums = search.seeds.artists, search.seeds.albums
        supported = search.index.artists.summed(search.relative(search.support))
        groups = [
            (artists.rows.weighted(SEED_OFFER * np.sqrt(artists.prominence())), self.by_artist),
            (albums.rows.weighted(SEED_OFFER * np.sqrt(albums.prominence())), self.by_album),
            (supported.weighted(SUPPORT_OFFER * supported.weights), self.by_artist),
        ]
        offered = Rows.joined([expanded(weighted, tracks, TRACKS_PER_GROUP) for weighted, tracks in groups])
        return best_of(offered, int(most * NEW_SHARE), search.queries)

    def describe(self, batch: Batch) -> Features:
        tracks, index = batch.candidates.ids, batch.index
        values = {"new": self.new[tracks].astype(np.float32)}
        for name, groups, listed in (
            ("of_artist", index.artists, self.by_artist),
            ("on_album", index.albums, self.by_album),
        ):
            own = groups.of_track[tracks]
            values[name] = values["new"] * np.log1p(listed.starts[own + 1] - listed.starts[own], dtype=np.float32)
        return Features(values, {})
