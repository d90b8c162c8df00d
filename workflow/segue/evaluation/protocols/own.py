"""The protocol `own`: the user brings the queries and their answers."""

import logging
from typing import Any

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.ordering import with_fair_order
from segue.data.parts import Part
from segue.data.rows import Ints, Rows
from segue.data.samples import BEFORE_TUNING, LOCAL, REPORTED, TUNING
from segue.errors import InputError
from segue.evaluation.protocols.last import drawn, ends_hidden
from segue.evaluation.protocols.split import Split, posed, rows_in
from segue.evaluation.settings import Samples
from segue.sources.reading import read_partial
from segue.sources.tables.settings import ReadSettings

log = logging.getLogger(__name__)


def read_own(queries: Any, answers: Any, reading: ReadSettings) -> tuple[Part, Part]:
    """Two frames or files. `reading` is how the corpus's table was read, and serves as far as it fits."""
    return read_partial(queries, reading), read_partial(answers, reading)


def split_own(corpus: Corpus, settings: Samples, queries: Part, answers: Part) -> Split:
    """Tuning must not see these answers, so it hides the last tracks of some of the corpus's playlists."""
    headers = queries.playlists.select("title", playlist_id="pid", category=pl.lit("own")).with_row_index("pid")
    uris = pl.concat([queries.tracks["track_uri"], answers.tracks["track_uri"]]).unique(maintain_order=True)
    seeds = _on(uris, queries, queries.sequences.owners, len(headers))
    right = _on(uris, answers, _queries_of(answers, headers)[answers.sequences.owners], len(headers))

    local = _without_answers(corpus, rows_in(corpus, headers), seeds, right, corpus.track_ids(uris))
    (tuning,) = drawn(local, settings, 1)
    earlier = local.without(tuning)
    samples = {
        TUNING: ends_hidden(with_fair_order(local, settings.seed), tuning, earlier, settings),
        REPORTED: posed(headers, seeds, right, uris, local, rows_in(local, headers)),
    }
    if unanswered := len(headers) - len(samples[REPORTED].queries):
        log.warning("%s of the queries have no answer beyond their own tracks, and are left out", f"{unanswered:,}")
    return Split({BEFORE_TUNING: earlier, LOCAL: local}, samples)


def _queries_of(answers: Part, headers: pl.DataFrame) -> Ints:
    """The query of each playlist of the answers."""
    found = answers.playlists.select(playlist_id="pid").join(headers, "playlist_id", "left", maintain_order="left")
    if len(strays := found.filter(pl.col("pid").is_null())):
        raise InputError(
            f"the answers name {len(strays):,} playlists that the queries lack, such as {strays['playlist_id'][0]!r}"
        )
    return found["pid"].to_numpy().astype(np.int64)


def _on(uris: pl.Series, part: Part, owners: Ints, height: int) -> Rows:
    """The part's entries as places in `uris`, each in the row that `owners` names."""
    places = part.tracks["track_uri"].cast(pl.Enum(uris)).to_physical().to_numpy()
    return Rows.of_pairs(owners, places[part.sequences.ids], height, len(uris))


def _without_answers(corpus: Corpus, playlists: Ints, seeds: Rows, right: Rows, ids: Ints) -> Corpus:
    """A query's own playlist in the corpus loses that query's answers, or methods would learn them."""
    sequences = corpus.sequences

    def pairs(rows: Rows) -> Ints:
        """One number for each track and the playlist with its query's id, or -1."""
        owners, tracks = playlists[rows.owners].astype(np.int64), ids[rows.ids]
        return np.where((owners >= 0) & (tracks >= 0), owners * sequences.width + tracks, -1)

    entries = sequences.pairs
    # Two tables that each count from 0 share ids by chance, so a playlist must also hold one of the seeds.
    is_own = (seeds.sums(np.isin(pairs(seeds), entries)) > 0) | (seeds.lengths == 0)
    leaked = np.isin(entries, np.setdiff1d(pairs(right)[is_own[right.owners]], pairs(seeds)))
    if not leaked.any():
        return corpus
    if leaked.all():
        raise InputError("the playlists hold nothing but the answers, which leaves nothing to train on")
    log.warning("the playlists hold %s of the answers, which are left out of training", f"{leaked.sum():,}")
    dates, kept = corpus.added_at, sequences.keep(~leaked)
    cleaned = corpus.with_sequences(corpus.playlists, kept, None if dates is None else dates.filter(~leaked))
    return cleaned.only(kept.lengths > 0)
