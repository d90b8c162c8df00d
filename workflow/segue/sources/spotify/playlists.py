"""Searching for playlists, and reading their entries."""

from collections import Counter
from collections.abc import Sequence

from segue.sources.spotify.checkpoint import DONE, FAILED, PARKED, PENDING, Checkpoint
from segue.sources.spotify.engine import Closed, Stage
from segue.sources.spotify.replies import Entry, Hits, Item, Named, Page
from segue.sources.spotify.services import HITS_PER_PAGE, Spotify
from segue.sources.spotify.transport import Refusal

REFUSED, GONE = "refused", "deleted or hidden"
MOST_REFUSALS_IN_A_ROW = 50
ALL_REFUSED = (
    "Spotify refuses this app the entries of every playlist that it asks for. Some apps may read only the "
    "playlists of a user who has logged in: run the target crawl_login and try again, or export playlists "
    "and name that table with playlists="
)


class Searches(Stage):
    """The terms take turns, a page each, so an unfinished crawl covers them evenly."""

    kind = "search"

    def __init__(self, crawl: Checkpoint, spotify: Spotify, terms: Sequence[str]) -> None:
        super().__init__(crawl)
        self.spotify, self.most = spotify, spotify.transport.settings.playlists_per_term
        with crawl.db:
            crawl.add(self.kind, terms)
            wanted = set(terms)
            query = "SELECT key, state, start FROM tasks WHERE kind = ? AND state != ?"
            for term, state, start in crawl.db.execute(query, (self.kind, DONE)).fetchall():
                if (due := PENDING if term in wanted and start < self.most else PARKED) != state:
                    crawl.mark(self.kind, [term], due)

    def fetch(self, keys: list[str], start: int) -> Hits:
        return self.spotify.search(keys[0], start, self.most - start)

    def save(self, keys: list[str], start: int, reply: Hits) -> None:
        found = [(hit.id, hit.name) for hit in reply.items if hit and hit.id]
        self.crawl.db.executemany("INSERT OR IGNORE INTO playlists VALUES (?, ?)", found)
        self.crawl.add(Playlists.kind, [playlist for playlist, _ in found])
        self.crawl.skip({"null search hits": len(reply.items) - len(found)})
        end = min(start + HITS_PER_PAGE, self.most)
        self.crawl.advance(self.kind, keys[0], end, yield_turn=True)
        self.crawl.mark(self.kind, keys, DONE if not reply.next else PARKED if end == self.most else PENDING)

    def refused(self, keys: list[str], refusal: Refusal) -> None:
        raise Closed(
            f"playlist search is closed to this app ({refusal}); check its access on developer.spotify.com, "
            "or export playlists and name that table with playlists="
        )


class Playlists(Stage):
    kind = "playlist"

    def __init__(self, crawl: Checkpoint, spotify: Spotify) -> None:
        super().__init__(crawl)
        self.spotify = spotify
        self.refused_in_a_row: list[str] = []
        if not crawl.count(self.kind, DONE):
            with crawl.db:
                crawl.reopen(self.kind, [REFUSED])

    def fetch(self, keys: list[str], start: int) -> Page:
        return self.spotify.entries(keys[0], start)

    def save(self, keys: list[str], start: int, reply: Page) -> None:
        self.refused_in_a_row.clear()
        (playlist,), db = keys, self.crawl.db
        read = list(map(_track_or_reason, reply.items))
        tracks = [track for track in read if isinstance(track, Item)]
        self.crawl.skip(Counter(reason for reason in read if isinstance(reason, str)))
        db.executemany(
            "INSERT INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, 1) ON CONFLICT (id) DO UPDATE SET plays = plays + 1",
            map(_row, tracks),
        )
        if tracks:
            added = max((int(e.added_at.timestamp()) for e in reply.items if e and e.added_at), default=None)
            ids = " ".join(str(track.id) for track in tracks)
            db.execute("INSERT INTO pages VALUES (?, ?, ?, ?)", (playlist, start, ids, added))
        if reply.next and reply.items:
            self.crawl.advance(self.kind, playlist, start + len(reply.items))
        else:
            pages = self.crawl.value("SELECT count(*) FROM pages WHERE playlist = ?", playlist)
            self.crawl.mark(self.kind, keys, DONE if pages else "without tracks")

    def refused(self, keys: list[str], refusal: Refusal) -> None:
        self.crawl.mark(self.kind, keys, GONE if refusal.status == 404 else REFUSED)
        if refusal.status == 403:
            self.refused_in_a_row += keys
        if len(self.refused_in_a_row) >= MOST_REFUSALS_IN_A_ROW:
            # The fault is the app's and not theirs, so they are asked for again.
            self.crawl.mark(self.kind, self.refused_in_a_row, FAILED)
            raise Closed(ALL_REFUSED)

    def check_any_was_read(self) -> None:
        states = self.crawl.states(self.kind).keys()
        if states and states <= {REFUSED, GONE}:
            raise Closed(ALL_REFUSED)


def _track_or_reason(entry: Entry | None) -> Item | str:
    if entry and entry.is_local:
        return "local files"
    item = entry and (entry.item or entry.track)
    if item and item.type != "track":
        return "episodes"
    return item if item and item.id else "null items"


def _row(track: Item) -> tuple[object, ...]:
    artist, album = next(filter(None, track.artists or []), Named()), track.album or Named()
    return track.id, track.name, artist.id, artist.name, album.id, album.name, track.duration_ms
