"""The three crawls. Each goes on from what its folder holds, and returns the folder's counts."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from segue.errors import InputError
from segue.sources.spotify.checkpoint import Checkpoint, require_crawl, writing
from segue.sources.spotify.engine import Closed, Run
from segue.sources.spotify.lookups import AudioFeatures, Genres
from segue.sources.spotify.playlists import Playlists, Searches
from segue.sources.spotify.services import ReccoBeats, Spotify
from segue.sources.spotify.settings import Settings, is_stand_in
from segue.sources.spotify.transport import Transport

log = logging.getLogger(__name__)

Summary = dict[str, dict[str, int]]

OWN_TRACKS = "SELECT id FROM tracks ORDER BY plays DESC, id"
OWN_ARTISTS = "SELECT artist FROM tracks WHERE artist IS NOT NULL GROUP BY artist ORDER BY sum(plays) DESC, artist"


def crawl_playlists(folder: Path, settings: Settings, terms: Sequence[str]) -> Summary:
    spotify = Spotify(Transport(settings))
    with _opened(folder, spotify) as crawl:
        playlists = Playlists(crawl, spotify)
        Run(crawl, spotify.transport, playlists, Searches(crawl, spotify, terms)).finish()
        if not spotify.transport.over_budget:
            playlists.check_any_was_read()
            if settings.with_genres:
                try:
                    _look_up(Genres(crawl, spotify), spotify, _own(crawl, OWN_ARTISTS))
                except Closed as closed:
                    log.warning("%s", closed)
        return crawl.summary()


def crawl_genres(folder: Path, settings: Settings, artists: Iterable[str] | None = None) -> Summary:
    """`artists` are ids in the order of their worth; by default, those of the folder's own playlists."""
    spotify = Spotify(Transport(settings))
    if artists is None:
        require_crawl(folder)
    with _opened(folder, spotify) as crawl:
        _look_up(Genres(crawl, spotify), spotify, _own(crawl, OWN_ARTISTS) if artists is None else artists)
        return crawl.summary()


def crawl_features(folder: Path, settings: Settings, tracks: Iterable[str] | None = None) -> Summary:
    """`tracks` are ids in the order of their worth; by default, those of the folder's own playlists."""
    transport = Transport(settings)
    service = Spotify(transport) if settings.features_from == Spotify.name else ReccoBeats(transport)
    if tracks is None:
        require_crawl(folder)
    with _opened(folder, service) as crawl:
        _look_up(AudioFeatures(crawl, service), service, _own(crawl, OWN_TRACKS) if tracks is None else tracks)
        return crawl.summary()


def _look_up(stage: Genres | AudioFeatures, service: Spotify | ReccoBeats, ids: Iterable[str]) -> None:
    stage.want(ids)
    Run(stage.crawl, service.transport, stage).finish()


def _own(crawl: Checkpoint, query: str) -> Iterator[str]:
    if not crawl.value("SELECT EXISTS (SELECT * FROM tracks)"):
        log.warning("%s holds no playlists yet, so there is nothing to look up", crawl.folder)
    yield from (key for (key,) in crawl.db.execute(query))


@contextmanager
def _opened(folder: Path, service: Spotify | ReccoBeats) -> Iterator[Checkpoint]:
    """The crawl. However the run ends, the user is told what it holds."""
    with writing(folder, is_stand_in(service.url)) as crawl:
        try:
            yield crawl
        except KeyboardInterrupt:
            raise InputError("interrupted. What was fetched is saved; run the same command to go on") from None
        finally:
            crawl.db.rollback()
            for kind, counts in crawl.summary().items():
                if counts:
                    log.warning("%s: %s", kind, ", ".join(f"{count:,} {state}" for state, count in counts.items()))
        if service.transport.over_budget:
            log.warning("the budget of %d requests is spent; run the same command to go on", service.transport.sent)
