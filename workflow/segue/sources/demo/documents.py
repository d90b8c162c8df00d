"""Slices and the challenge set as JSON, with the official fields and the slices' layout."""

from dataclasses import dataclass
from json.encoder import encode_basestring_ascii
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from segue.data.masking import CATEGORIES
from segue.sources.demo.catalogue import track_fields
from segue.sources.demo.playlists import LONGEST, Playlists, draw_playlists, places
from segue.sources.demo.universe import Keys, Universe, albums_of, artists_of

Texts = NDArray[np.object_]

DAY, LAST_EDIT = 86_400, 1_509_494_400
FIRST_CHALLENGE_PID = 1_000_000
# By position; the second row is for entries that follow another.
ENTRY_OPENINGS = np.array(
    [[b"%s\n%17s\n%25s: %d, \n" % (comma, b"{", b'"pos"', pos) for pos in range(LONGEST)] for comma in (b"", b", ")],
    object,
)


@dataclass(frozen=True)
class Documents:
    """Each track of the catalogue is rendered once, and a document only joins those texts."""

    universe: Universe
    catalogue: Keys
    track_texts: Texts

    @classmethod
    def of(cls, universe: Universe, catalogue: Keys) -> Self:
        chunks = np.array_split(catalogue, 1 + len(catalogue) // 50_000)
        texts = [_members(track_fields(universe, chunk), 20, "", f"\n{'}':>17}") for chunk in chunks]
        return cls(universe, catalogue, np.concatenate(texts))

    def slice(self, first: int, playlists: Playlists) -> tuple[str, bytes]:
        """The name and text of the slice that starts at pid `first`."""
        rng, count = self.universe.stream("details", first), len(playlists.lengths)
        tracks, lengths = playlists.tracks, playlists.lengths
        entries = {"album": albums_of(tracks), "artist": artists_of(tracks), "ms": self.universe.durations(tracks)}
        totals = (
            pl.DataFrame(entries | {"owner": playlists.owners})
            .group_by(pl.col("owner").set_sorted(), maintain_order=True)
            .agg(pl.col("album", "artist").n_unique(), pl.sum("ms"))
        )
        titles = pl.Series(playlists.titles)
        before = pl.select(
            name=titles,
            collaborative=pl.Series(np.where(rng.random(count) < 0.023, "true", "false")),
            pid=pl.int_range(first, first + count),
            modified_at=pl.Series(LAST_EDIT - DAY * rng.gamma(0.65, 600, count).astype(np.int64).clip(0, 2750)),
            num_tracks=pl.Series(lengths),
            num_albums=totals["album"],
            num_followers=pl.Series(rng.zipf(2.55, count).clip(1, 100_000)),
        )
        after = pl.select(
            num_edits=pl.Series(2 + rng.binomial(lengths - 2, rng.beta(1.3, 3.7, count))),
            duration_ms=totals["ms"],
            num_artists=totals["artist"],
            description=pl.when(pl.Series(rng.random(count) < 0.019)).then("all my " + titles),
        )
        span = f"{first}-{first + count - 1}"
        info = {"generated_on": "2017-12-03 00:00:00.000000", "slice": span, "version": "v1"}
        return f"data/mpd.slice.{span}.json", self._document(info, before, after, lengths, tracks, places(lengths))

    def challenge(self, count: int) -> bytes:
        rng = self.universe.stream("challenge")
        shapes = np.array([category[1:] for category in CATEGORIES])
        seeds, titled, shuffled, least, most = shapes[np.arange(count) * len(CATEGORIES) // count].T
        lengths = rng.integers(least, most, count, endpoint=True)
        playlists = draw_playlists(self.universe, rng, lengths, self.catalogue)
        owners, positions = playlists.owners, places(lengths)
        order = np.lexsort((rng.random(len(owners)) * shuffled[owners], owners))
        shown = np.sort(order[positions < seeds[owners]])
        before = pl.select(
            name=pl.when(pl.Series(titled == 1)).then(pl.Series(playlists.titles)),
            num_holdouts=pl.Series(lengths - seeds),
            pid=pl.int_range(FIRST_CHALLENGE_PID, FIRST_CHALLENGE_PID + count),
            num_tracks=pl.Series(lengths),
        )
        after = pl.DataFrame({"num_samples": seeds})
        return self._document({"version": "v1"}, before, after, seeds, playlists.tracks[shown], positions[shown])

    def _document(
        self,
        info: dict[str, str],
        before: pl.DataFrame,
        after: pl.DataFrame,
        lengths: Keys,
        tracks: Keys,
        positions: Keys,
    ) -> bytes:
        """`before` and `after` hold the fields on either side of each playlist's tracks."""
        heads = _members(before, 12, f"\n{'{':>9}\n", f', \n{"":12}"tracks": [')
        tails = _members(after, 12, f"\n{']':>13}, \n", f"\n{'}':>9}")
        tails[:-1] += b", "
        distinct, inverse = np.unique(tracks, return_inverse=True)
        texts = self.track_texts[np.searchsorted(self.catalogue, distinct)[inverse]]
        entries = np.column_stack([ENTRY_OPENINGS[places(lengths).clip(0, 1), positions], texts]).ravel()
        bounds = np.column_stack([lengths.cumsum() - lengths, lengths.cumsum()]).ravel()
        pieces = np.insert(entries, 2 * bounds, np.column_stack([heads, tails]).ravel())
        about = pl.DataFrame({"synthetic": True, "seed": str(self.universe.seed), **info})
        opening = _members(about, 8, '{\n    "info": {\n', '\n    }, \n    "playlists": [')[0]
        return b"".join([opening, *pieces.tolist(), b"\n    ]\n}"])


def _members(table: pl.DataFrame, indent: int, opening: str, closing: str) -> Texts:
    """Each row as the members of a JSON object, one a line, without those that are null."""
    table = table.with_columns(pl.col(pl.String).map_elements(encode_basestring_ascii, pl.String))
    members = [f'{"":{indent}}"{name}": ' + pl.col(name).cast(pl.String) for name in table.columns]
    text = opening + pl.concat_str(members, separator=", \n", ignore_nulls=True) + closing
    return np.array(table.select(text.cast(pl.Binary)).to_series().to_list(), object)
