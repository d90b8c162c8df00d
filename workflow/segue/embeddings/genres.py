"""Genre labels for tracks and playlists, by way of clusters of track vectors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier

from segue.data.rows import Floats, Ints, Rows
from segue.embeddings.embedding import TrackVectors, standardised, translated
from segue.embeddings.genre_parents import OTHER, PARENTS, parents_of

# Tracks enough to place the clusters, and to train and test the classifier.
SAMPLE = 100_000
HELD_OUT_SHARE = 0.2
VOTERS = 25


@dataclass(frozen=True)
class Genres:
    """`labels` holds each filtered playlist's place in PARENTS, or -1. `skipped` says why there are none."""

    labels: Ints
    counts: pl.DataFrame
    checks: dict[str, Any]
    skipped: str | None = None


def unlabelled(playlists: Rows, reason: str) -> Genres:
    nothing = np.empty(0, np.int64)
    return Genres(np.full(playlists.height, -1), _counts(nothing, nothing, nothing), {}, reason)


def annotate(
    playlists: Rows, tracks: TrackVectors, votes: Floats, seed: int, *,
    clusters: int, coverage: float, majority: float, agreement: float,
) -> Genres:  # fmt: skip
    """`votes` has a row for each track vector, as `track_votes` gives it."""
    if not votes[:, :OTHER].any():
        return unlabelled(playlists, "no track's artist has a genre under one of the nine parents")
    vectors = standardised(tracks).astype(np.float32)
    order = np.random.default_rng(seed).permutation(len(vectors))
    clusters = min(clusters, len(vectors))
    members = KMeans(clusters, max_iter=50, random_state=seed).fit(vectors[order[:SAMPLE]]).predict(vectors)
    cluster_tracks = Rows.of_pairs(members, np.arange(len(votes)), clusters, len(votes))
    cluster_labels = common_genres(cluster_tracks, votes, coverage, majority)
    track_labels = cluster_labels[members]
    labels = playlist_labels(translated(playlists, tracks.rows, len(vectors)), track_labels, agreement)

    labelled = order[track_labels[order] >= 0]
    judged = labelled[votes[labelled].any(axis=1)]
    checks = {
        "clusters": clusters,
        "tracks": len(vectors),
        "playlists": playlists.height,
        # The classifier only shows that the clusters can be told apart; this shows that their labels are right.
        "artist_agreement": float(np.mean(votes[judged, track_labels[judged]] > 0)) if len(judged) else None,
        **classifier_check(vectors[labelled[:SAMPLE]], track_labels[labelled[:SAMPLE]]),
    }
    skipped = None if (labels >= 0).any() else "no playlist has all its tracks labelled and enough of them agreeing"
    return Genres(labels, _counts(cluster_labels, track_labels, labels), checks, skipped)


def track_votes(artists: Ints, artist_genres: pl.DataFrame, table: pl.DataFrame) -> Floats:
    """Each track's one vote, shared among the parents of its artist's genres.

    An artist whose genres all lie outside the parents votes in the last column, and one without genres not at all.
    """
    pairs = artist_genres.select("artist", genre="genres").explode("genre").drop_nulls()
    names = pairs["genre"].unique()
    parents = pairs["genre"].replace_strict(names, parents_of(names, table), return_dtype=pl.Int64).to_numpy()
    owners = pairs["artist"].to_numpy()
    # The last row stays empty, for the tracks whose artist is -1.
    votes = np.zeros((max(artists.max(), owners.max(initial=0)) + 2, OTHER + 1), np.float32)
    np.add.at(votes, (owners, parents), 1)
    votes[votes[:, :OTHER].any(axis=1), OTHER] = 0
    return (votes / np.maximum(votes.sum(axis=1, keepdims=True), 1))[artists]


def common_genres(cluster_tracks: Rows, votes: Floats, coverage: float, majority: float) -> Ints:
    """Each cluster's most voted parent if most of its tracks have that genre, or else -1.

    Tracks whose artist has no genres at all count for neither side, but over `coverage` of all must have some.
    """
    members = cluster_tracks.matrix()
    leaders = (members @ votes)[:, :OTHER].argmax(axis=1)
    holders = (members @ (votes > 0))[np.arange(len(leaders)), leaders]
    described = members @ votes.any(axis=1)
    return np.where((holders > majority * described) & (described > coverage * cluster_tracks.lengths), leaders, -1)


def winners(tallies: Floats, share: float) -> Ints:
    """The column with over `share` of each row's votes, or -1."""
    clear = tallies.max(axis=1) / np.maximum(tallies.sum(axis=1, dtype=np.float64), 1e-9) > share
    return np.where(clear, tallies.argmax(axis=1), -1)


def playlist_labels(playlists: Rows, track_labels: Ints, agreement: float) -> Ints:
    # The label -1 counts in the last column.
    tallies = playlists.matrix() @ np.eye(OTHER + 1, dtype=np.float32)[track_labels]
    return np.where(tallies[:, OTHER] == 0, winners(tallies, agreement), -1)


def classifier_check(vectors: Floats, labels: Ints) -> dict[str, Any]:
    """Learn the labels from the vectors of most tracks, which come in a random order, and test on the rest."""
    held = int(HELD_OUT_SHARE * len(labels))
    if not held or len(np.unique(labels[held:])) < 2:
        return {"accuracy": None, "chance": None, "held_out_tracks": 0}
    classifier = KNeighborsClassifier(min(VOTERS, len(labels) - held), weights="distance")
    classifier.fit(vectors[held:], labels[held:])
    return {
        "accuracy": float(classifier.score(vectors[:held], labels[:held])),
        "chance": float(np.bincount(labels[:held]).max() / held),
        "held_out_tracks": held,
    }


def _counts(clusters: Ints, tracks: Ints, playlists: Ints) -> pl.DataFrame:
    labels = {"clusters": clusters, "tracks": tracks, "playlists": playlists}
    counts = {name: np.bincount(each[each >= 0], minlength=OTHER) for name, each in labels.items()}
    return pl.DataFrame({"genre": PARENTS, **counts})
