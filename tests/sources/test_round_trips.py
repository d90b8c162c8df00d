"""A random corpus, written in each layout and saved in each way, is read back as it was."""

import csv
import gzip
import io
import json
import random
from datetime import UTC, datetime, timedelta, timezone

import polars as pl
import pytest

from segue.sources.exports import read_export
from segue.sources.tables import decoding, delimited, typed
from tests.sources.reading import corpus_from, written

WORDS = [
    "Niño",
    "très",
    "Søren",
    "NA",
    '12"',
    '"Heroes"',
    "a, b",
    "x;y",
    "p|q",
    "it's",
    "AC\\DC",
    "[live]",
    "1979",
    "\u2013",
]
SEEDS = range(3)
DATES = [
    lambda at: at.isoformat(),
    lambda at: at.strftime("%Y-%m-%dT%H:%M:%SZ"),
    lambda at: at.astimezone(timezone(timedelta(hours=-5, minutes=-30))).isoformat(" "),
    lambda at: at.strftime("%d.%m.%Y %H:%M"),
    lambda at: at.strftime("%d/%m/%Y %H:%M:%S"),
    lambda at: at.strftime("%m/%d/%y %I:%M %p"),
    lambda at: at.strftime("%Y/%m/%d %H:%M"),
    lambda at: at.strftime("%d %b %Y, %H:%M"),
    lambda at: at.strftime("%A, %B %d, %Y %I:%M:%S %p"),
    lambda at: at.strftime("%a %b %d %H:%M:%S +0000 %Y"),
    lambda at: int(at.timestamp()),
    lambda at: at.timestamp() * 1000,
    lambda at: int(at.timestamp()) * 10**9,
    lambda at: at.timestamp() / 86400 + 25569,
]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(delimited, "BATCH_BYTES", 900)
    monkeypatch.setattr(typed, "BATCH_ROWS", 16)


def entries(seed):
    """Titles repeat from owner to owner, names from artist to artist, and tracks within a playlist."""
    rng = random.Random(seed)

    def text():
        return " ".join(rng.choices(WORDS, k=rng.randint(1, 3)))

    tracks = [
        {
            "track_id": 100 + 7 * n,
            "track_name": text(),
            "artist_name": f"{text()} {n}",
            "duration_ms": rng.randint(60, 600) * 1000,
        }
        for n in range(20)
    ]
    rows, titles = [], [f"{text()}{rng.choice([' ', chr(10)])}mix {n}" for n in range(3)]
    for pid in range(6):
        at = datetime(2019, 1, 13, tzinfo=UTC)
        for position in range(rng.randint(3, 9)):
            playlist = {"playlist_id": pid, "user_id": f"u{pid // 3}", "playlist_name": titles[pid % 3]}
            rows.append(playlist | {"position": position, "added_at": at} | rng.choice(tracks))
            at += timedelta(minutes=rng.randint(1, 10**5))
    return pl.DataFrame(rows)


def expected(rows, facts):
    return sorted((some["playlist_name"][0], some.select(facts).rows()) for some in rows.partition_by("playlist_id"))


def found(corpus, facts):
    tracks = corpus.sequences.ids
    rows = corpus.describe_tracks(tracks).select(
        track_id=corpus.own_track_ids.gather(tracks),
        track_name="name",
        artist_name="artist",
        duration_ms=corpus.tracks.collect()["duration_ms"].gather(tracks),
        added_at=(corpus.entries.collect()["added_at"] * 10**6).cast(pl.Datetime("us", "UTC")),
        playlist_id=corpus.sequences.owners,
        playlist_name=corpus.titles.gather(corpus.sequences.owners),
    )
    return expected(rows, facts)


def saved(rows, seed):
    """As text, in one of the many ways that programs and people save it."""
    rng, text = random.Random(seed), io.StringIO()
    mark, end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"])
    spell = rng.choice([str, str.upper, lambda name: name.replace("_", " ").title()])
    columns = rng.sample(rows.columns, rows.width)
    writer = csv.writer(
        text, delimiter=mark, lineterminator="\n", quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    )
    writer.writerows(rng.choice([[], [["My playlists, all of them"], []]]))
    writer.writerow(map(spell, columns))
    for row in rows.select(columns).iter_rows():
        writer.writerows([row, *[[]] * (rng.random() < 0.05)])
    data = text.getvalue().replace("\n", end).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return gzip.compress(data) if rng.random() < 0.2 else data


def by_playlist(rows, *columns):
    return rows.group_by("playlist_id", "playlist_name", maintain_order=True).agg(*columns)


def as_cells(rows, spell):
    return rows.with_columns(
        pl.Series(c.name, [spell(items) for items in c.to_list()]) for c in rows if c.dtype == pl.List
    )


NAMES = ["track_name", "artist_name"]
ALL = ["track_id", *NAMES, "duration_ms", "added_at"]
LAYOUTS = {
    "in order": (lambda rows: rows.drop("position", "added_at"), ALL[:-1]),
    "shuffled, with positions": (lambda rows: rows.sample(fraction=1, shuffle=True, seed=0), ALL),
    "shuffled, with dates": (lambda rows: rows.drop("position").sample(fraction=1, shuffle=True, seed=0), ALL),
    "owners and titles": (lambda rows: rows.drop("playlist_id", "track_id", "position"), ALL[1:]),
    "titles and positions": (lambda rows: rows.drop("playlist_id", "user_id"), ALL),
    "vague headers": (
        lambda rows: rows.select(
            "user_id", playlist="playlist_name", track="position", title="track_name", artist="artist_name"
        ),
        NAMES,
    ),
    "floats": (lambda rows: rows.cast({pl.Int64: pl.Float64}), ALL),
    "Python lists": (lambda rows: as_cells(by_playlist(rows, "track_id", *NAMES), repr), ALL[:3]),
    "JSON lists of names": (lambda rows: as_cells(by_playlist(rows, *NAMES), json.dumps), NAMES),
    "records": (lambda rows: as_cells(by_playlist(rows, pl.struct(ALL[:4]).alias("tracks")), repr), ALL[:4]),
    **{
        f"lists parted by {mark!r}": (
            lambda rows, mark=mark: by_playlist(
                rows, pl.col("track_id").cast(pl.String).str.join(mark).alias("tracks")
            ),
            ["track_id"],
        )
        for mark in (",", "; ", "|", " ")
    },
}
TYPED_LAYOUTS = LAYOUTS | {
    "lists": (lambda rows: by_playlist(rows, *ALL), ALL),
    "structs": (lambda rows: by_playlist(rows, pl.struct("position", *ALL).reverse().alias("tracks")), ALL),
    "categories": (lambda rows: rows.cast({pl.String: pl.Categorical}), ALL),
    "bytes": (lambda rows: rows.cast({pl.String: pl.Binary}), ALL),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_text(tmp_path, layout, seed):
    (write, facts), rows = LAYOUTS[layout], entries(seed)
    corpus = corpus_from(written(tmp_path, saved(write(rows), f"{layout}{seed}")))
    assert found(corpus, facts) == expected(rows, facts)


@pytest.mark.parametrize("layout", TYPED_LAYOUTS)
@pytest.mark.parametrize("form", ["polars", "pandas", "file", "folder"])
def test_typed(tmp_path, layout, form):
    (write, facts), rows = TYPED_LAYOUTS[layout], entries(len(layout + form))
    source = write(rows)
    if form == "pandas":
        source = source.to_pandas()
    elif form == "file":
        source.write_parquet(source := tmp_path / "t.parquet")
    elif form == "folder":
        for number, some in enumerate(source.iter_slices(3)):
            some.write_parquet(tmp_path / f"part-{number}.parquet")
        source = tmp_path
    assert found(corpus_from(source), facts) == expected(rows, facts)


@pytest.mark.parametrize("spelling", range(len(DATES)))
def test_dates(tmp_path, spelling):
    rows = entries(spelling)
    spelled = rows.with_columns(added_at=pl.Series(list(map(DATES[spelling], rows["added_at"])))).drop("position")
    corpus = corpus_from(written(tmp_path, saved(spelled.reverse(), spelling)))
    assert found(corpus, ALL) == expected(rows, ALL)


@pytest.mark.parametrize("layout", ["in order", "shuffled, with positions", "floats", "Python lists", "records"])
def test_an_export_is_read_as_a_corpus_is(layout):
    rows = entries(0)
    data = saved(LAYOUTS[layout][0](rows), layout)
    export = read_export(gzip.decompress(data) if data.startswith(b"\x1f") else data, playlist="4")
    right = rows.filter(playlist_id=4).select(pl.col("track_id").cast(pl.String), "artist_name", "track_name")
    assert [track[2:5] for track in export.tracks] == right.rows()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("size", [1, 2, 7, 64])
def test_blocks_may_end_anywhere(encoding, size):
    text = "plain\r\n" * 3 + "ñ è ø\r\n€uro\r\n" * 5
    blocks = decoding.Decoder("t").blocks(io.BytesIO(text.encode(encoding)), size + 3)
    assert b"".join(blocks).decode() == text.replace("\r", "")
