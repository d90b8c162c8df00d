import json
import logging

import numpy as np
import polars as pl
import pytest
from scipy import stats

from segue.data import store
from segue.data.parts import Part, assemble
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.errors import InputError
from segue.evaluation.metrics import hits, ndcg
from segue.models.neural import Neural
from segue.models.popularity import Popularity
from segue.ranker.ablation import WHOLE, compared, divided, estimated_ndcg
from segue.ranker.batch import Batch
from segue.ranker.examples import KEPT, build_examples, priority_sample
from segue.ranker.features import Describer
from segue.ranker.fitting import fit_network
from segue.ranker.plan import plan
from segue.ranker.ranker import Ranker
from segue.ranker.settings import RankerSettings
from segue.ranker.training import train
from tests.support import corpus_of, queries_of, random_playlists, same_ranking

LISTS, TITLES = random_playlists(0, 440, 2500, 60)
CORPUS = corpus_of([*LISTS, [9000, 9001]], [*TITLES, "rock"]).without(np.array([*range(40), 440]))
QUERIES = queries_of(CORPUS, [tracks[:1] for tracks in LISTS[:40]], TITLES[:40])
HIDDEN = queries_of(CORPUS, [tracks[1:] for tracks in LISTS[:40]]).seed_sets
ODD = queries_of(
    CORPUS, [[], [], [99999], [9000], LISTS[0][:1] * 3, list(range(900))], ["rock", None, "🎸", "", "Track 9001", None]
)
SETTINGS = RankerSettings(
    neighbours=50,
    candidates=500,
    queries=1000,
    fewest_playlists=100,
    units=16,
    learning_rate=0.01,
    neural={"dimensions": 8, "epochs": 3},
)


@pytest.fixture(scope="module")
def examples():
    return build_examples(CORPUS, plan(CORPUS, SETTINGS), SETTINGS, fit_network(CORPUS, SETTINGS, withhold=True), {})


@pytest.fixture(scope="module")
def ranker():
    return Ranker.fit(CORPUS, SETTINGS)


def score(model):
    return ndcg(hits(model.rank(QUERIES, 500).tracks, HIDDEN), HIDDEN).mean()


def test_it_learns(ranker):
    assert ranker.learnt.weights
    assert score(ranker) > 2 * score(Popularity.fit(CORPUS))


def test_the_network_alone_learns():
    assert score(Neural.fit(CORPUS, Neural.Settings(dimensions=16))) > 2 * score(Popularity.fit(CORPUS))


def test_too_small_a_corpus_gets_a_fixed_blend_and_says_so(caplog):
    with caplog.at_level(logging.WARNING):
        ranker = Ranker.fit(CORPUS, SETTINGS.model_copy(update={"fewest_playlists": 500}))
    assert ranker.learnt.weights is None
    assert "fixed blend" in caplog.text
    assert score(ranker) > 2 * score(Popularity.fit(CORPUS))


def test_lists_hold_no_seed_repeat_or_cold_track(ranker):
    ranking = ranker.rank(ODD, 600)
    assert np.isfinite(ranking.scores).all()
    assert (ranking.tracks[:, 0] >= 0).all()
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


def test_weights_of_other_features_are_refused(ranker, tmp_path):
    store.save(ranker, tmp_path, CORPUS.origin)
    manifest = json.loads((tmp_path / store.MANIFEST).read_text())
    manifest["value"]["fields"]["learnt"]["fields"]["weights"]["fields"]["version"]["json"] = "other code"
    (tmp_path / store.MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="trained on other features"):
        store.load(tmp_path, Ranker)


def test_a_training_query_meets_nothing_of_its_own_playlist():
    """Its examples must be what a stranger with the same seeds would get from the rest of the corpus."""
    corpus = corpus_of([*LISTS, LISTS[1][::-1]], [*TITLES, "a copy"])
    flags = {"titled": True, "scattered": False, "declared": False, "ordinary": True}
    masks = pl.DataFrame({"playlist": [1], "seeds": 2, "fold": 0} | flags)
    rest = corpus.only(~np.isin(np.arange(441), [1, 440]))
    network = Neural.fit(rest, SETTINGS.neural)
    seeds = [track for track in LISTS[1] if rest.track_counts[queries_of(rest, [[track]]).seeds.ids[0]]][:2]
    describer = Describer.of(rest, SETTINGS, network, {})
    stranger = describer.features(Batch.around(*describer.search(queries_of(rest, [seeds], TITLES[1:2]))))
    found = build_examples(corpus, masks, SETTINGS, network, {})
    assert np.array_equal(found.context[0], np.float32([*stranger.queries.values()])[:, 0])
    gaps = np.abs(found.features[0, :, None] - np.transpose([*stranger.candidates.values()])).max(axis=2)
    assert gaps.min(axis=1).max() < 0.01
    assert found.relevant.any()


def test_the_network_that_describes_training_queries_saw_none_of_their_playlists(monkeypatch):
    corpus, seen = corpus_of(LISTS + [tracks[::-1] for tracks in LISTS[:100]]), []
    monkeypatch.setattr(Neural, "fit", lambda corpus, _: seen.append(corpus))
    fit_network(corpus, SETTINGS, withhold=True)

    def sets(corpus, playlists):
        return {frozenset(corpus.sequences.row(playlist)) for playlist in playlists}

    trained, (rest,) = sets(corpus, plan(corpus, SETTINGS)["playlist"]), seen
    assert min(len(trained), rest.size) > 100
    assert not trained & sets(rest, range(rest.size))


def test_the_plan_mixes_seed_counts_and_keeps_a_playlist_in_one_fold():
    masks = plan(CORPUS, SETTINGS)
    assert {0, 1, 3, 5, 10, 15} <= set(masks["seeds"])
    assert (masks["seeds"].to_numpy() == CORPUS.playlist_lengths[masks["playlist"]] - 1).any()
    assert set(masks["declared"]) == {True, False}
    assert masks.select("playlist", "fold").n_unique() == masks["playlist"].n_unique()
    assert masks.group_by("fold").agg(pl.col("playlist").n_unique())["playlist"].max() < 0.1 * CORPUS.size


def test_a_dropped_signal_has_no_say(examples):
    weights = train(examples.take(slice(64)), SETTINGS, dropped=["proximity"])
    assert "tracks.squared" in weights.candidate_features
    assert not any(name.startswith("proximity") for name in weights.candidate_features + weights.query_features)
    assert len(weights.scorer.first.weights) == len(weights.candidate_features)


def test_the_ablation_holds_whole_playlists_back_and_sees_a_loss(examples):
    training, held = divided(examples)
    assert not set(training.playlists) & set(held.playlists)
    whole, blind = (estimated_ndcg(train(training, SETTINGS, dropped), held) for dropped in ([], SETTINGS.signals))
    assert 1 > whole.mean() > blind.mean() > 0


def test_with_one_query_a_playlist_the_ablations_interval_is_students():
    a, b = np.random.default_rng(0).random((2, 9))
    scores = pl.DataFrame({"without": [WHOLE] * 9 + ["x"] * 9, "playlist": [*range(9)] * 2, "ndcg": [*a, *b]})
    *_, difference, interval = compared(scores).row(1)
    assert (difference - interval, difference + interval) == pytest.approx(stats.ttest_rel(b, a).confidence_interval())


def test_sampling_keeps_every_hit_and_its_weights_are_unbiased():
    tracks = np.tile(np.where(np.arange(1200) < 1000, 1, -1), (200, 1))
    relevant = np.tile(np.arange(1200) % 50 == 7, (200, 1))
    kept, weights = priority_sample(tracks, relevant & (tracks >= 0), 1 - np.random.default_rng(0).random(tracks.shape))
    assert kept.shape == (200, KEPT)
    assert (np.take_along_axis(relevant, kept, 1) * weights).sum(axis=1).tolist() == [20] * 200
    assert weights.sum(axis=1).mean() == pytest.approx(1000, rel=0.02)


def test_a_corpus_of_ids_alone_trains():
    uris = pl.Series([str(track) for tracks in LISTS for track in tracks])
    lengths = np.array(list(map(len, LISTS)))
    corpus = assemble([Part.of(pl.DataFrame({"pid": range(440)}), pl.DataFrame({"track_uri": uris}), lengths, uris)])
    ranker = Ranker.fit(corpus, SETTINGS)
    seeds = Rows.of([3], corpus.sequences.row(0)[:3], corpus.sequences.width)
    queries = Queries.of(pl.DataFrame({"pid": [0], "title": "rock", "length": None}), seeds, seeds.places)
    assert ranker.learnt.weights
    assert (ranker.rank(queries, 20).scores > 0).all()
