"""Each feature of each signal, by name, against its naive form."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from segue.data.letters import Letters
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.data.terms import Vocabulary
from segue.models.neural import Neural
from segue.ranker.batch import Batch
from segue.ranker.features import Describer
from segue.ranker.settings import RankerSettings
from segue.ranker.signals import SIGNALS, audio_features
from tests.ranker.naive import Naive
from tests.support import corpus_of, queries_of, random_playlists, uri

RNG = np.random.default_rng(0)
LISTS, TITLES = random_playlists(0, 520, 600, 24)
LISTS = [list(dict.fromkeys(tracks)) for tracks in LISTS]
# The last playlist is held out, which leaves track 603 cold beside its artist's 600.
CORPUS = corpus_of(
    [*LISTS, [600, 5], [603, 7]],
    [*TITLES, "rock", "rock"],
    followers=RNG.choice([1, 1, 50], 522),
    modified_at=RNG.integers(300, size=522),
).without(np.array([521]))
NEW = np.arange(CORPUS.sequences.width) % 5 == 2
CORPUS = replace(CORPUS, tracks=CORPUS.tracks.with_columns(new=pl.Series(NEW)))
CORPUS = CORPUS.with_sequences(CORPUS.playlists, CORPUS.sequences.keep(~NEW[CORPUS.sequences.ids]))
TABLES = {
    "audio_features": pl.DataFrame(
        {"track": np.arange(0, 400, 3)} | {n: RNG.random(134) for n in audio_features.NAMES}
    ),
    "artist_genres": pl.DataFrame(
        {"artist": range(45), "genres": [sorted(set(RNG.choice(list("abcdefgh"), 3).tolist())) for _ in range(45)]}
    ),
}
SEEDS = [[*range(3, 600, 15), 3], [0, 1, 130, 131, 603, 250], [], [64]]
POSITIONS = [*range(41), 0, 3, 4, 9, 10, 17, 0]
QUERIES = Queries.of(
    pl.DataFrame(
        {"pid": range(4), "title": ["summer", "artist 11 zzz", "chill", None], "length": [60, 25, None, None]}
    ),
    Rows.of(
        [*map(len, SEEDS)], CORPUS.track_ids(pl.Series([uri(t) for s in SEEDS for t in s])), CORPUS.sequences.width
    ),
    np.array(POSITIONS),
)
SETTINGS = RankerSettings(neighbours=410, candidates=500, outside_data=list(TABLES))


def own(rows, query, values=None):
    return (rows.weights if values is None else values)[rows.starts[query] : rows.starts[query + 1]]


def by_id(rows, query):
    return dict(zip(rows.row(query).tolist(), own(rows, query).tolist(), strict=True))


@pytest.fixture(scope="module")
def describer():
    return Describer.of(CORPUS, SETTINGS, [Neural.fit(CORPUS, Neural.Settings(dimensions=16, epochs=3))], TABLES)


@pytest.fixture(scope="module")
def batch(describer):
    return Batch.around(*describer.search(QUERIES))


@pytest.fixture(scope="module")
def naives(describer, batch):
    return [
        Naive(
            CORPUS,
            TABLES,
            describer.signals["neural"].networks[0],
            QUERIES.take(np.array([query])),
            batch.neighbours.row(query).tolist(),
            by_id(batch.support, query),
            by_id(batch.candidates, query),
            batch.offers[SIGNALS["neural"]].row(query).tolist(),
        )
        for query in range(len(QUERIES))
    ]


@pytest.mark.parametrize("signal", SIGNALS)
def test_each_feature_has_its_naive_value(describer, batch, naives, signal):
    found = describer.signals[signal].describe(batch)
    values = found.candidates | {f"query:{name}": column for name, column in found.queries.items()}
    assert all(np.ptp(np.float32(column)) > 0 for column in values.values()), "these cases must vary every feature"
    for query, naive in enumerate(naives):
        expected = getattr(naive, f"{signal}_signal")()
        assert expected.keys() == values.keys()
        for name, answer in expected.items():
            if callable(answer):
                wanted = [answer(track) for track in batch.candidates.row(query)[::13].tolist()]
                assert own(batch.candidates, query, values[name])[::13] == pytest.approx(wanted, abs=2e-3), name
            else:
                wanted, margin = answer if isinstance(answer, tuple) else (answer, 2e-3)
                assert values[name][query] == pytest.approx(wanted, abs=margin), name


def test_the_search_finds_the_nearest_playlists_and_their_support(batch, naives):
    assert batch.neighbours.lengths[0] == 410
    for query, naive in enumerate(naives):
        nearest = sorted(filter(None, map(naive.similarity_to, range(CORPUS.size))), reverse=True)[:410]
        assert own(batch.neighbours, query) == pytest.approx(nearest, rel=1e-4)
        assert own(batch.neighbours, query) == pytest.approx(list(naive.similarity.values()), rel=1e-4)
        for track, support in naive.support.items():
            votes = [s**2 * naive.weight[p] for p, s in naive.similarity.items() if track in naive.lists[p]]
            assert support == pytest.approx(sum(votes), rel=1e-4)


def test_a_candidate_weighs_the_sum_of_its_offers(batch):
    total = sum(offer.matrix().toarray() for offer in batch.offers.values())
    assert batch.candidates.weights == pytest.approx(total[batch.candidates.owners, batch.candidates.ids], rel=1e-4)


def test_artists_albums_and_titles_offer_tracks_that_no_neighbour_holds():
    corpus = corpus_of([[0, 12], [1, 4, 24], [48, 60]], ["a", "b", "c"])
    _, offers, _ = Describer.of(corpus, SETTINGS, [], {}).search(queries_of(corpus, [[0]], ["48"]))
    offered = {
        name: corpus.track_uris[offers[SIGNALS[name]].ids].to_list() for name in ("own_artist", "own_album", "named")
    }
    assert offered == {"own_artist": [uri(0), uri(1), uri(4)], "own_album": [uri(0), uri(1)], "named": [uri(48)]}


def test_several_networks_are_averaged(describer, batch):
    networks = [*describer.signals["neural"].networks, Neural.fit(CORPUS, Neural.Settings(dimensions=8, epochs=1))]
    first, second, both = (
        replace(describer.signals["neural"], networks=some).describe(batch).candidates
        for some in (networks[:1], networks[1:], networks)
    )
    assert all(both[name] == pytest.approx((first[name] + second[name]) / 2, abs=1e-5) for name in both)


def test_features_do_not_depend_on_the_other_candidates(describer, batch):
    kept = batch.candidates.places % 7 == 3
    search, offers, candidates = describer.search(QUERIES)
    whole, sample = describer.features(batch), describer.features(Batch.around(search, offers, candidates.keep(kept)))
    for name, values in whole.candidates.items():
        assert np.float32(sample.candidates[name]) == pytest.approx(np.float32(values[kept]), abs=1e-5), name
    assert all(np.array_equal(sample.queries[name], values) for name, values in whole.queries.items())


@pytest.mark.parametrize(("unit", "sizes"), [("words", [2, 2, 1, 0, 0]), ("trigrams", [9, 9, 1, 0, 0])])
def test_terms_ignore_case_and_punctuation_and_keep_emoji(unit, sizes):
    vocabulary, terms = Vocabulary.of(pl.Series(["Road-Trip!", "road trip", "🎸", "...", None]), unit)
    assert terms.lengths.tolist() == sizes
    assert (
        terms.row(0).tolist()
        == terms.row(1).tolist()
        == vocabulary.terms(Letters.of(pl.Series(["ROAD trip"]))).ids.tolist()
    )
    assert vocabulary.terms(Letters.of(pl.Series(["xyz"]))).ids.tolist() == [vocabulary.unknown]
