import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.integrate import quad

from segue.data import store
from segue.data.parts import Part, assemble
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.evaluation.metrics import hits, ndcg
from segue.hybrids.ranker.ablation import GROUPS, WHOLE, compared, divided, estimated_ndcg
from segue.hybrids.ranker.examples import KEPT, _sample, build_examples
from segue.hybrids.ranker.features import RELATIVE, SPREAD, TRACK_FEATURES, describe
from segue.hybrids.ranker.index import Index
from segue.hybrids.ranker.plan import plan
from segue.hybrids.ranker.ranker import Ranker
from segue.hybrids.ranker.seeds import REACHES, nearness_to_hidden
from segue.hybrids.ranker.terms import trigrams, words
from segue.hybrids.ranker.training import train
from segue.models.popularity import Popularity
from tests.support import corpus_of, queries_of, random_playlists, same_ranking

LISTS, TITLES = random_playlists(0, 440, 2500, 60)
CORPUS = corpus_of([*LISTS, [9000, 9001]], [*TITLES, "rock"]).without(np.array([*range(40), 440]))
QUERIES = queries_of(CORPUS, [tracks[:1] for tracks in LISTS[:40]], TITLES[:40])
HIDDEN = queries_of(CORPUS, [tracks[1:] for tracks in LISTS[:40]]).seed_sets
ODD = queries_of(
    CORPUS, [[], [], [99999], [9000], LISTS[0][:1] * 3, list(range(900))], ["rock", None, "🎸", "", "Track 9001", None]
)
TRAINING = {"units": 16, "epochs": 4, "learning_rate": 0.01, "weight_decay": 0.05, "seed": 0}


def examples_of(corpus, masks):
    return build_examples(corpus, masks, 50, 500, 9, 0)


@pytest.fixture(scope="module")
def examples():
    return examples_of(CORPUS, plan(CORPUS, 1500, 9, 0))


@pytest.fixture(scope="module")
def ranker(examples):
    return Ranker(Index.of(CORPUS, 9), train(examples, **TRAINING), 50, 500, 0.05)


def feature(described, name):
    """The first query's feature by track, back on its own scale."""
    values = np.sinh(described.features[0, :, TRACK_FEATURES.index(name)]) / SPREAD
    return {track: value for track, value in zip(described.tracks[0].tolist(), values, strict=True) if track >= 0}


def test_it_learns(ranker):
    popular = ndcg(hits(Popularity.fit(CORPUS).rank(QUERIES, 500).tracks, HIDDEN), HIDDEN).mean()
    assert ndcg(hits(ranker.rank(QUERIES, 500).tracks, HIDDEN), HIDDEN).mean() > 2 * popular


def test_lists_hold_no_seed_repeat_or_cold_track(ranker):
    ranking = ranker.rank(ODD, 600)
    assert np.isfinite(ranking.scores).all()
    assert (ranking.tracks[:, 0] >= 0).tolist() == [True, False, False, False, True, True]
    for row, tracks in enumerate(ranking.tracks):
        tracks = tracks[tracks >= 0]
        assert len(set(tracks) - set(ODD.seeds.row(row))) == len(tracks)
        assert CORPUS.track_counts[tracks].all()


def test_a_saved_ranker_gives_one_query_what_the_batch_got(ranker, tmp_path):
    store.save(ranker, tmp_path, CORPUS.origin)
    saved = store.load(tmp_path, Ranker)
    for queries in (QUERIES, ODD):
        whole = ranker.rank(queries, 500)
        for rows in [np.array([], int), *np.arange(len(queries))[:, None]]:
            assert same_ranking(saved.rank(queries.take(rows), 500), whole.take(rows))


def test_a_training_query_meets_nothing_of_its_own_playlist():
    """Its examples must be what a stranger with the same seeds would get from the rest of the corpus."""
    corpus = corpus_of([*LISTS, LISTS[1][::-1]], [*TITLES, "a copy"])
    masks = pl.DataFrame(
        {
            "playlist": [1],
            "seeds": 2,
            "titled": True,
            "scattered": False,
            "declared": False,
            "ordinary": True,
            "fold": 0,
        }
    )
    rest = corpus.only(~np.isin(np.arange(441), [1, 440]))
    seeds = [track for track in LISTS[1] if rest.track_counts[queries_of(rest, [[track]]).seeds.ids[0]]][:2]
    stranger, found = (
        describe(Index.of(rest, 9), queries_of(rest, [seeds], TITLES[1:2]), 50, 500),
        examples_of(corpus, masks),
    )
    assert np.array_equal(found.context, stranger.context)
    assert {row.tobytes() for row in found.features[0]} <= {
        row.tobytes() for row in stranger.features[0].astype(np.float16)
    }
    assert found.relevant.any()


def test_the_plan_mixes_seed_counts_and_keeps_a_playlist_in_one_fold():
    masks = plan(CORPUS, 1500, 9, 0)
    assert {0, 1, 3, 5, 10, 15} <= set(masks["seeds"])
    assert set(masks["declared"]) == {True, False}
    assert masks.select("playlist", "fold").n_unique() == masks["playlist"].n_unique()
    assert masks.group_by("fold").agg(pl.col("playlist").n_unique())["playlist"].max() < 0.1 * CORPUS.size


def test_a_dropped_group_has_no_say(examples):
    few = examples.take(slice(64))
    says = train(few, **TRAINING, dropped=["proximity"]).first.weights.any(axis=1)
    assert says[TRACK_FEATURES.index("tracks.2")]
    assert not any(said for said, name in zip(says, TRACK_FEATURES, strict=True) if name.startswith("proximity"))


def test_the_ablation_holds_whole_playlists_back_and_sees_a_loss(examples):
    training, held = divided(examples)
    assert not set(training.playlists) & set(held.playlists)
    whole, blind = (estimated_ndcg(train(training, **TRAINING, dropped=dropped), held) for dropped in ([], GROUPS))
    assert 1 > whole.mean() > blind.mean() > 0


def test_with_one_query_a_playlist_the_ablations_interval_is_students():
    a, b = np.random.default_rng(0).random((2, 9))
    scores = pl.DataFrame({"without": [WHOLE] * 9 + ["x"] * 9, "playlist": [*range(9)] * 2, "ndcg": [*a, *b]})
    *_, difference, interval = compared(scores).row(1)
    assert (difference - interval, difference + interval) == pytest.approx(stats.ttest_rel(b, a).confidence_interval())


def test_features_of_a_hand_worked_corpus():
    corpus = corpus_of([[0, 12, 24, 36], [48, 0], [1, 4]], ["a", "b", "c"])
    described = describe(Index.of(corpus, 9), queries_of(corpus, [[0]], ["track 48"]), 10, 8)
    ids = dict(zip([0, 1, 4, 12, 24, 36, 48], range(7), strict=True))
    after, before = feature(described, "proximity.after"), feature(described, "proximity.before")
    assert [after[ids[t]] for t in (12, 24, 36, 48, 1)] == pytest.approx([1, np.exp(-1), np.exp(-2), 0, 0], abs=1e-5)
    assert [before[ids[t]] for t in (48, 12)] == pytest.approx([1, 0], abs=1e-5)
    assert {t for t, n in feature(described, "own_artist.count").items() if n} == {ids[1], ids[4]}
    assert {t for t, n in feature(described, "own_album.count").items() if n} == {ids[1]}
    named = feature(described, "named.share")
    assert max(named, key=named.get) == ids[48]
    assert described.features[..., : len(RELATIVE)].max() == pytest.approx(np.arcsinh(SPREAD))


def test_nearness_is_the_area_over_hidden_positions():
    positions, hidden = np.array([0, 1, 4, 5, 9], np.int32), [2, 3, 6, 7, 8, 10, 11]

    def area(seed, reach):
        return sum(quad(lambda x: np.exp(-abs(x - seed) / reach) / reach, at - 0.5, at + 0.5)[0] for at in hidden)

    assert nearness_to_hidden(positions, 12) == pytest.approx(
        np.array([[area(s, r) for s in positions] for r in REACHES]), abs=1e-5
    )


def test_sampling_keeps_every_hit_and_its_weights_are_unbiased():
    rng = np.random.default_rng(0)
    tracks, relevant = (
        np.tile(np.where(np.arange(1200) < 1000, 1, -1), (200, 1)),
        np.tile(np.arange(1200) % 50 == 7, (200, 1)),
    )
    kept, weights = _sample(tracks, relevant & (tracks >= 0), 1 - rng.random(tracks.shape))
    assert kept.shape == (200, KEPT)
    assert (np.take_along_axis(relevant, kept, 1) * weights).sum(axis=1).tolist() == [20] * 200
    assert weights.sum(axis=1).mean() == pytest.approx(1000, rel=0.02)


def test_terms_ignore_case_and_punctuation_and_keep_emoji():
    texts = pl.Series(["Road-Trip!", "road trip", "🎸", "...", None])
    for terms, counts in ((words(texts), [2, 2, 1, 0, 0]), (trigrams(texts), [9, 9, 1, 0, 0])):
        assert terms[0].tolist() == counts
        assert np.array_equal(*np.split(terms[1][:-1], 2))
    assert len(set(words(texts)[1])) == 3


def test_a_corpus_of_ids_alone_trains():
    uris = pl.Series([str(track) for tracks in LISTS for track in tracks])
    lengths = np.array(list(map(len, LISTS)))
    corpus = assemble([Part.of(pl.DataFrame({"pid": range(440)}), pl.DataFrame({"track_uri": uris}), lengths, uris)])
    ranker = Ranker(Index.of(corpus, 9), train(examples_of(corpus, plan(corpus, 600, 9, 0)), **TRAINING), 50, 500, 0.05)
    seeds = Rows.of([3], corpus.sequences.row(0)[:3], corpus.sequences.width)
    ranking = ranker.rank(
        Queries.of(pl.DataFrame({"pid": [0], "title": "rock", "length": None}), seeds, seeds.places), 20
    )
    assert (ranking.scores > 0).all()
