from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

import segue
from segue.data.ordering import is_sorted_by_id
from segue.errors import InputError
from segue.evaluation.protocols.own import read_own
from segue.evaluation.protocols.splitting import split
from segue.evaluation.sample_tables import training_table, unknown_share
from segue.evaluation.settings import Metrics, Samples
from segue.settings import checked
from segue.sources.reading import read_corpus
from segue.sources.tables.settings import DEFAULTS
from tests.library.tables import LISTS, PLAYLISTS
from tests.support import corpus_of, random_playlists

START = datetime(2020, 1, 1, tzinfo=UTC)


def table(**playlists):
    return pl.DataFrame(
        [(pid, track) for pid, tracks in playlists.items() for track in tracks],
        ["playlist_id", "track_id"],
        orient="row",
    )


def dated(**playlists):
    """Each playlist is a text such as `a0 b3`: tracks and the days on which they were added."""
    rows = [
        (pid, position, entry[0], START + timedelta(int(entry[1:])) if entry[1:] else None)
        for pid, entries in playlists.items()
        for position, entry in enumerate(entries.split())
    ]
    return pl.DataFrame(rows, ["playlist_id", "position", "track_id", "added_at"], orient="row")


def spelt(sample, corpus):
    """Each query's seeds and hidden tracks, with ? for one that the corpus lacks."""
    names, (queries, answers) = [*corpus.track_uris, *"?" * 9], sample
    return {
        pid: tuple("".join(names[track] for track in rows.row(row)) for rows in (queries.seeds, answers.hidden))
        for row, pid in enumerate(answers.masks["playlist_id"])
    }


def test_time_as_worked_by_hand():
    playlists = dated(p="b1 a0 c5 z6 a7", q="c2 d3", r="a5 y5", s="a1 a6", t="d4 y b9")
    corpora, samples = split(read_corpus(playlists), Samples(protocol="time", date="2020-01-06"))
    local = corpora["local"]
    assert training_table(local).select(pl.concat_str("playlist_id", "track_id")).to_series().to_list() == [
        "pa",
        "pb",
        "qc",
        "qd",
        "sa",
        "td",
    ]
    assert local.track_uris.to_list() == list("abcd")
    assert spelt(samples["large2"], local) == {"p": ("ab", "c?"), "t": ("d", "b")}
    assert samples["large2"].queries.own_playlists.tolist() == [0, 3]
    assert unknown_share(samples["large2"].answers, local) == 1 / 3


def test_tuning_by_time_hides_the_newest_tenth_before_the_date():
    playlists = dated(p="a0 b1 c8 d9", q="c0 b1 e2 f3 g4", r="a0 b1")
    corpora, samples = split(read_corpus(playlists), Samples(protocol="time", date="2020-01-10"))
    assert spelt(samples["large1"], corpora["tuning"]) == {"p": ("ab", "c")}
    assert corpora["tuning"].playlist_lengths.tolist() == [2, 5, 2]


@pytest.mark.parametrize(
    ("playlists", "date", "message"),
    [
        (table(p="ab"), None, "needs the date on which each track was added"),
        (dated(p="a0 b4"), "2021-01-01", "added from 2020-01-01 to 2020-01-05"),
        (dated(p="a0 b0", q="c0"), None, "both before 2020-01-01 and from then on"),
        (dated(p="a0", q="b4"), "2020-01-03", "No playlist that had begun by the date"),
    ],
)
def test_time_says_what_it_lacks(playlists, date, message):
    with pytest.raises(InputError, match=message):
        segue.evaluate(playlists, "popularity", protocol="time", date=date)


def test_last_hides_the_end_of_playlists_that_are_not_trained_on():
    corpus = corpus_of(random_playlists(0, 200, 3000, 14)[0])
    corpora, samples = split(corpus, Samples(protocol="last", largest_share=0.2, last_tracks=3))
    counts, (queries, answers) = corpora["local"].track_counts, samples["large2"]
    assert corpora["local"].size == 120 and len(queries) == 40
    assert set(queries.playlists["pid"]).isdisjoint(samples["large1"].queries.playlists["pid"])
    assert queries.playlists["length"].is_null().all() and answers.masks["unknown"].sum() > 0
    for row, pid in enumerate(queries.playlists["pid"]):
        tracks = corpus.sequences.row(pid).tolist()
        given = len(tracks) - min(3, len(tracks) // 2)
        hidden, kept = set(tracks[given:]) - set(tracks[:given]), answers.hidden.row(row)
        assert queries.seeds.row(row).tolist() == [track for track in tracks[:given] if counts[track]]
        assert len(kept) == len(hidden)
        assert set(kept[kept < len(counts)]) == {track for track in hidden if counts[track]}


def test_the_challenge_counts_the_tracks_that_it_drops():
    corpus = corpus_of([[*np.random.default_rng(i).permutation(20), 100 + i] for i in range(200)], "a")
    corpora, samples = split(corpus, Samples())
    hidden = samples["large2"].answers.hidden
    assert unknown_share(samples["large2"].answers, corpora["local"]) == hidden.height / (
        hidden.height + len(hidden.ids)
    )


def test_own_answers_leave_the_corpus_and_unknown_ones_are_misses():
    own = read_own(table(p="ab", n="cx", m="a", q="a"), table(n="az", p="cb", q="d"), DEFAULTS)
    corpora, samples = split(read_corpus(table(p="abcd", q="cd")), Samples(queries="q", answers="a"), own=own)
    assert training_table(corpora["local"])["track_id"].to_list() == list("abdcd")
    assert spelt(samples["large2"], corpora["local"]) == {"p": ("ab", "c"), "n": ("c", "a?"), "q": ("a", "d")}
    with pytest.raises(InputError, match="1 playlists that the queries lack, such as 'k'"):
        segue.evaluate(table(p="ab"), "popularity", queries=table(p="a"), answers=table(k="b"))


@pytest.mark.parametrize("protocol", ["challenge", "last"])
@pytest.mark.parametrize("descending", [False, True])
def test_a_table_sorted_by_id_does_not_hide_one_end_of_the_ids(protocol, descending):
    corpus = read_corpus(PLAYLISTS.sort("track_id", descending=descending))
    queries, answers = split(corpus, Samples(protocol=protocol, largest_share=0.25)).samples["large2"]
    ids, hidden = corpus.own_track_ids.to_numpy(), answers.hidden
    lower = [
        ids[seed] < ids[track]
        for row in range(len(queries))
        for seed in queries.seeds.row(row)
        for track in hidden.row(row)[hidden.row(row) < len(ids)]
    ]
    assert 0.2 < np.mean(lower) < 0.8
    assert not is_sorted_by_id(corpus_of(LISTS))


@pytest.mark.parametrize(
    ("kind", "values", "message"),
    [
        (Samples, {"date": "2020-01-01"}, "a date needs the protocol time"),
        (Samples, {"protocol": "time", "date": "1/2/2020"}, "is no date such as"),
        (Samples, {"queries": "q.csv"}, "queries and answers go together"),
        (Samples, {"protocol": "own"}, "queries and answers go together"),
        (Metrics, {"measure": "recall"}, "with a cut-off"),
        (Metrics, {"measure": "recall@501"}, "up to 500"),
    ],
)
def test_settings_that_do_not_fit_are_refused(kind, values, message):
    with pytest.raises(InputError, match=message):
        checked(kind, values)
