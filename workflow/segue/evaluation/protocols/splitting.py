"""Splitting a corpus by the protocol that the settings name. The workflow and the library both ask here."""

import logging

import polars as pl

from segue.data import sampling
from segue.data.corpus import Corpus
from segue.data.parts import Part
from segue.data.queries import Queries
from segue.data.samples import REPORTED
from segue.evaluation.protocols.by_time import split_by_time
from segue.evaluation.protocols.last import split_last
from segue.evaluation.protocols.own import split_own
from segue.evaluation.protocols.split import Sample, Split
from segue.evaluation.settings import MOST_SHARE, Samples

log = logging.getLogger(__name__)

FEW_TESTED = 100
FEW_ARE_TESTED = (
    "only %d playlists are tested, which can hardly tell methods apart; for more, raise largest_share, up to %g"
)
WHY_EMPTY = {
    "challenge": "Too few playlists are long enough. The challenge's shortest category needs 10 tracks that other "
    "playlists hold too, whereas the protocol last needs only two tracks.",
    "last": "Too few playlists have two different tracks.",
    "time": "No playlist that had begun by the date gained a track after it. Try another samples.date.",
    "own": "No query has an answer beyond its own tracks.",
}


def draw(corpus: Corpus, settings: Samples, challenge: Queries | None = None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The members and quotas of the protocol `challenge`."""
    sizes = (settings.per_category, settings.largest_share, settings.most_followers)
    return sampling.draw(corpus, challenge, *sizes, settings.seed)


def split(
    corpus: Corpus, settings: Samples, members: pl.DataFrame | None = None, own: tuple[Part, Part] | None = None
) -> Split:
    """`members` are those of an earlier `draw`, and `own` the user's queries and answers."""
    made = _by_protocol(corpus, settings, members, own)
    tested = len(made.samples[REPORTED].queries)
    if 0 < tested < FEW_TESTED and settings.protocol in ("challenge", "last") and settings.largest_share < MOST_SHARE:
        log.warning(FEW_ARE_TESTED, tested, MOST_SHARE)
    return made


def _by_protocol(
    corpus: Corpus, settings: Samples, members: pl.DataFrame | None, own: tuple[Part, Part] | None
) -> Split:
    if own:
        return split_own(corpus, settings, *own)
    if settings.protocol == "time":
        return split_by_time(corpus, settings)
    if settings.protocol == "last":
        return split_last(corpus, settings)
    members = draw(corpus, settings)[0] if members is None else members
    corpora = sampling.held_out(corpus, members)
    samples = sampling.samples(corpus, members, corpora, settings.seed)
    return Split(corpora, {name: Sample(queries, answers) for name, queries, answers in samples})
