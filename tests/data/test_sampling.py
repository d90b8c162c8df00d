import json

import numpy as np
import polars as pl
import pytest

from segue.data.masking import CATEGORIES
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.data.sampling import draw, held_out, samples
from segue.evaluation.challenge_files import write_challenge
from segue.evaluation.sample_tables import category_counts
from segue.sources.mpd import read_challenge
from tests.support import corpus_of, random_playlists

LISTS, TITLES = random_playlists(0, 900, 9000, 250)
# Every playlist has a copy in another order.
CORPUS = corpus_of(LISTS + [tracks[::-1] for tracks in LISTS], TITLES * 2)
SETTINGS = {"per_category": 5, "largest_share": 0.05, "most_followers": 9, "seed": 0}
MEMBERS, QUOTAS = draw(CORPUS, None, **SETTINGS)
CORPORA = held_out(CORPUS, MEMBERS)
SAMPLES = {name: rest for name, *rest in samples(CORPUS, MEMBERS, CORPORA, 0)}


def sets(corpus, playlists=None):
    return [frozenset(corpus.sequences.row(p)) for p in (range(corpus.size) if playlists is None else playlists)]


def test_samples_are_disjoint_and_no_copy_of_them_is_trained_on():
    tested = sets(CORPUS, MEMBERS.filter(pl.col("sample") != "tenth")["playlist"])
    assert len(set(tested)) == len(tested) > 120
    assert sets(CORPORA["local"]) == [tracks for tracks in sets(CORPUS) if tracks not in tested]
    assert not set(sets(CORPORA["small"])) & set(tested)
    assert CORPORA["small"].size == 180
    assert len(CORPORA["local"].titles) == 1800 - 2 * len(tested)
    assert CORPORA["local"].track_counts.sum() == sum(map(len, sets(CORPORA["local"])))


def test_the_seed_decides_the_draw():
    assert draw(CORPUS, None, **SETTINGS)[0].equals(MEMBERS)
    assert not draw(CORPUS, None, **SETTINGS | {"seed": 1})[0].equals(MEMBERS)


@pytest.mark.parametrize("name", SAMPLES)
def test_queries_are_masked_as_their_category_says(name):
    queries, answers = SAMPLES[name]
    counts = CORPORA["small" if name == "small" else "local"].track_counts
    assert len(queries) > 30
    for row, (pid, title, length, given, scattered) in enumerate(queries.playlists.iter_rows()):
        category = next(c for c in CATEGORIES if c.name == answers.masks["category"][row])
        warm = np.array([track for track in CORPUS.sequences.row(pid) if counts[track]])
        seeds, positions = queries.seeds.row(row), queries.positions[queries.seeds.offsets(np.array([row]))]
        assert (given, scattered, title is not None, length) == (
            category.seeds,
            category.scattered,
            category.titled,
            len(warm),
        )
        assert np.array_equal(warm[positions], seeds)
        assert set(answers.hidden.row(row)) == set(warm) - set(seeds)


def test_lengths_follow_the_challenge():
    table = pl.DataFrame({"pid": range(122), "title": "a", "length": [60, 61, 62, 63, 64, 65] * 20 + [10, 200]})
    challenge = Queries.of(table, Rows.of([0] * 122, [], 1), np.zeros(0, int))
    corpus = corpus_of([[*range(length - 1), 300 + i] for i, length in enumerate(list(range(5, 205)) * 5)], "a")
    members, _ = draw(corpus, challenge, **SETTINGS | {"per_category": 3})
    chosen = members.filter(pl.col("sample") != "small", category="title")["playlist"]
    assert np.median(corpus.playlist_lengths[chosen]) == pytest.approx(63, abs=4)


def test_a_category_that_cannot_be_filled_is_reported(caplog):
    members, quotas = draw(corpus_of(random_playlists(0, 400, 500, 30)[0]), None, **SETTINGS)
    counts = dict(category_counts(quotas, members).filter(sample="large1").select("category", "filled").iter_rows())
    assert {name: n for name, n in counts.items() if n} == {"title+first1": 2, "title+first5": 2}
    assert "title+first100 (0 of 2)" in caplog.text


def test_a_written_sample_reads_back_as_the_same_queries(tmp_path):
    queries, answers = SAMPLES["large2"]
    write_challenge(tmp_path / "challenge_set.json", tmp_path / "answers.json", queries, answers, CORPUS)
    again = read_challenge(tmp_path / "challenge_set.json", CORPUS)
    assert again.playlists.equals(queries.playlists)
    assert np.array_equal(again.seeds.ids, queries.seeds.ids)
    assert np.array_equal(again.positions, queries.positions)
    first = json.loads((tmp_path / "answers.json").read_text())["playlists"][str(queries.playlists["pid"][0])]
    assert first["hidden"] == CORPUS.track_uris.gather(answers.hidden.row(0)).to_list()


def test_a_category_with_a_handful_of_playlists_is_left_empty():
    lists = [[*range(length - 1), 300 + i] for i, length in enumerate([20] * 2000 + [200] * 8)]
    members, _ = draw(corpus_of(lists, "a"), None, **SETTINGS | {"per_category": 20, "largest_share": 0.1})
    assert set(members.filter(sample="large2")["category"]) == {"title", "title+first1", "title+first5"}
