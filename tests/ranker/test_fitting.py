import json
import logging
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from scipy import stats

from segue.data import store
from segue.data.parts import Part, assemble
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.errors import InputError
from segue.evaluation.metrics import hits, ndcg
from segue.models.adamw import AdamW
from segue.models.neural import Neural
from segue.models.popularity import Popularity
from segue.ranker.ablation import WHOLE, compared, divided, estimated_ndcg
from segue.ranker.batch import Batch
from segue.ranker.examples import build_examples, priority_sample
from segue.ranker.features import Describer
from segue.ranker.fitting import fit_network
from segue.ranker.index import Index
from segue.ranker.plan import plan
from segue.ranker.ranker import Ranker
from segue.ranker.reasons import KINDS, _playlist_cosines
from segue.ranker.settings import RankerSettings
from segue.ranker.training import one_cycle, train
from tests.gpu import needs_gpu
from tests.support import (
    assert_no_seed_repeat_or_cold_track,
    corpus_of,
    queries_of,
    random_playlists,
    same_ranking,
    uri,
)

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
def examples(ranker):
    return build_examples(CORPUS, plan(CORPUS, SETTINGS), SETTINGS, ranker.networks, {})


@pytest.fixture(scope="module")
def ranker():
    return Ranker.fit(CORPUS, SETTINGS)


def score(model, queries=QUERIES):
    return ndcg(hits(model.rank(queries, 500).tracks, HIDDEN), HIDDEN).mean()


def test_it_learns(ranker):
    assert ranker.learnt.weights
    assert score(ranker) > 2 * score(Popularity.fit(CORPUS))


@pytest.mark.parametrize("device", ["cpu", pytest.param("gpu", marks=needs_gpu)])
def test_the_network_alone_learns(device):
    assert score(Neural.fit(CORPUS, Neural.Settings(dimensions=16, device=device))) > 2 * score(Popularity.fit(CORPUS))


def test_too_small_a_corpus_gets_a_fixed_blend_and_says_so(caplog):
    with caplog.at_level(logging.WARNING):
        ranker = Ranker.fit(CORPUS, SETTINGS.model_copy(update={"fewest_playlists": 500}))
    assert ranker.learnt.weights is None
    assert "fixed blend" in caplog.text
    assert score(ranker) > 2 * score(Popularity.fit(CORPUS))
    trainable = SETTINGS.model_copy(update={"networks": 0, "queries": 100})
    assert ranker.refreshed(CORPUS, CORPUS, trainable, {}).learnt.weights is not None


def test_lists_hold_no_seed_repeat_or_cold_track(ranker):
    ranking = ranker.rank(ODD, 600)
    assert (ranking.tracks[:, 0] >= 0).all()
    assert_no_seed_repeat_or_cold_track(ranking, ODD, CORPUS)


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
    masks = pl.DataFrame({"playlist": [1], "seeds": 2, "unknown": 0.0, "fold": 0, "network": 1} | flags)
    rest = corpus.only(~np.isin(np.arange(441), [1, 440]))
    network = Neural.fit(rest, SETTINGS.neural)
    seeds = [track for track in LISTS[1] if rest.track_counts[queries_of(rest, [[track]]).seeds.ids[0]]][:2]
    describer = Describer.of(rest, SETTINGS, [network], {})
    stranger = describer.features(Batch.around(*describer.search(queries_of(rest, [seeds], TITLES[1:2]))))
    found = build_examples(corpus, masks, SETTINGS, [Neural.fit(corpus, SETTINGS.neural), network], {})
    assert np.array_equal(found.context[0], np.float32([*stranger.queries.values()])[:, 0])
    gaps = np.abs(found.features[0, :, None] - np.transpose([*stranger.candidates.values()])).max(axis=2)
    assert gaps.min(axis=1).max() < 0.01
    assert found.relevant.any()


@pytest.mark.parametrize("number", [0, 1])
def test_a_network_saw_no_playlist_whose_queries_it_describes(monkeypatch, number):
    corpus, seen = corpus_of(LISTS + [tracks[::-1] for tracks in LISTS[:100]]), []
    monkeypatch.setattr(Neural, "fit", lambda corpus, _: seen.append(corpus))
    fit_network(corpus, SETTINGS, number)

    def sets(corpus, playlists):
        return {frozenset(corpus.sequences.row(playlist)) for playlist in playlists}

    described, (rest,) = sets(corpus, plan(corpus, SETTINGS).filter(network=number)["playlist"]), seen
    assert min(len(described), rest.size) > 100
    assert not described & sets(rest, range(rest.size))


def test_a_song_that_the_corpus_lacks_counts_through_its_artist(ranker):
    seeds = QUERIES.seeds
    facts = QUERIES.playlists.with_columns(title=pl.lit(None, pl.String))
    unknown = Queries.of(
        facts, seeds._replace(ids=-np.ones_like(seeds.ids)), QUERIES.positions, CORPUS, CORPUS.track_artists[seeds.ids]
    )
    assert not len(unknown.seeds.ids)
    assert score(ranker, unknown) > 2 * score(Popularity.fit(CORPUS))


def test_a_corpus_playlist_is_no_neighbour_of_itself(ranker):
    queries = queries_of(CORPUS, LISTS[40:45])
    assert ranker.describer.search(queries)[0].neighbours.first(1).ids.tolist() == [0, 1, 2, 3, 4]
    neighbours = ranker.describer.search(replace(queries, own_playlists=np.arange(5)))[0].neighbours
    assert len(neighbours.ids) > 100
    assert not (neighbours.ids == neighbours.owners).any()


def test_only_allowed_tracks_are_candidates(ranker):
    allowed = np.arange(CORPUS.sequences.width) % 10 == 0
    tracks = ranker.rank(replace(QUERIES, allowed=allowed), 10).tracks
    assert (tracks >= 0).all()
    assert allowed[tracks].all()


def test_new_tracks_are_learnt_of_and_ranked():
    new, lists = np.arange(CORPUS.sequences.width) % 20 == 0, CORPUS.sequences
    corpus = replace(CORPUS, tracks=CORPUS.tracks.with_columns(new=pl.Series(new)))
    ranker = Ranker.fit(corpus.with_sequences(corpus.playlists, lists.keep(~new[lists.ids])), SETTINGS)
    assert "new_releases.new" in ranker.learnt.weights.candidate_features
    tracks = ranker.rank(QUERIES, 500).tracks
    assert (hits(tracks, HIDDEN) & new[tracks]).sum() > 0.3 * new[HIDDEN.ids].sum() > 0

    def scores(bonus):
        ranking = replace(ranker, artist_bonus=0, new_release_bonus=bonus).rank(QUERIES.take(np.arange(1)), 2000)
        return {track: score for track, score in zip(ranking.tracks[0], ranking.scores[0], strict=True) if track >= 0}

    plain = scores(0)
    assert any(new[track] for track in plain)
    most = 0.05 * max(plain.values())
    assert scores(0.05) == pytest.approx({t: p + new[t] * min(3 * p, most) for t, p in plain.items()}, rel=1e-5)


def test_the_optimiser_and_its_schedule_equal_those_of_torch():
    ours, theirs = (torch.tensor([1.0, -2.0, 3.0], requires_grad=True) for _ in range(2))
    optimiser, reference = AdamW([ours], 0.05), torch.optim.AdamW([theirs], weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(reference, 0.01, 1000, pct_start=0.1)
    for step in range(1000):
        rate, (momentum, _) = (reference.param_groups[0][key] for key in ("lr", "betas"))
        assert one_cycle(step / 1000) == pytest.approx(rate / 0.01, abs=0.02)
        theirs.grad = theirs.detach().cos()
        optimiser.step([ours.detach().cos()], rate, momentum)
        reference.step()
        schedule.step()
    assert ours.tolist() == pytest.approx(theirs.tolist(), abs=1e-4)


def test_a_refresh_keeps_the_weights_and_each_tracks_vector_under_new_numbers(ranker):
    # Track 4 shares its album with 5, 6 and 7, and comes before nearly all others in the numbering.
    older = corpus_of([[track for track in tracks if track != 4] for tracks in LISTS], TITLES)
    newer, before = corpus_of([*LISTS, [4, 5]], [*TITLES, "rock"]), Neural.fit(older, SETTINGS.neural)
    after = before.refreshed(older, newer)

    def vectors(network, corpus, tracks):
        return network.items.of_items(corpus.track_ids(pl.Series(list(map(uri, tracks)))))

    assert vectors(after, newer, [5, 30, 700]) == pytest.approx(vectors(before, older, [5, 30, 700]))
    plays = newer.track_counts[newer.track_ids(pl.Series(list(map(uri, [5, 6, 7]))))]
    album = np.average(vectors(before, older, [5, 6, 7]), 0, plays)
    assert vectors(after, newer, [4])[0] == pytest.approx(album, abs=0.02 * np.abs(album).max())
    same = ranker.refreshed(CORPUS, CORPUS, SETTINGS, {})
    assert same.learnt is ranker.learnt
    assert score(same) == pytest.approx(score(ranker), rel=0.02)


def test_a_reason_names_the_seed_or_artist_or_title_that_leads_there():
    corpus = corpus_of([[0, 100], [0, 100, 300], [24, 200], [24, 200], [1, 400]], ["a", "b", "c", "d", "e"])
    queries = queries_of(corpus, [[0, 24], [], []], [None, "e", None])
    suggested = queries_of(corpus, [[100, 200, 1, 400], [400], [400]]).seeds
    found = Ranker.fit(corpus, SETTINGS).reasons(queries, suggested)
    assert [KINDS[kind] for kind in found.kind] == ["seed", "seed", "artist", "popular", "title", "popular"]
    assert corpus.track_uris[found.seed[:3]].to_list() == [uri(0), uri(24), uri(0)]
    assert found.artist.tolist() == [*corpus.track_artists[found.seed[:3]], -1, -1, -1]


def test_without_networks_a_reason_follows_the_shared_playlists():
    corpus = corpus_of(LISTS[:30], TITLES[:30])
    index, lists = Index.of(corpus, 9), corpus.playlist_tracks
    sets = [set(lists.row(row)) for row in range(corpus.size)]
    sets = [each | {lists.width + corpus.track_artists[track] for track in each} for each in sets]
    seeds = Rows.of([2, 0, 1], [lists.ids[0], lists.width + corpus.track_artists[lists.ids[1]], lists.ids[40]], 10**6)
    tracks = Rows.of([30, 1, 30], lists.ids[:61], lists.width)

    def cosine(first, second):
        together, *alone = (sum(each >= items for each in sets) for items in ({first, second}, {first}, {second}))
        return together / np.sqrt((alone[0] + 1) * (alone[1] + 1))

    for query, found in enumerate(_playlist_cosines(index, seeds, tracks)):
        expected = [[cosine(track, seed) for seed in seeds.row(query)] for track in tracks.row(query)]
        assert found == pytest.approx(np.array(expected))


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
    draws = 1 - np.random.default_rng(0).random(tracks.shape)
    kept, weights = priority_sample(tracks, relevant & (tracks >= 0), draws, 256)
    assert kept.shape == (200, 256)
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
