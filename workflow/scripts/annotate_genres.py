"""Label tracks and playlists with the nine parent genres, or record why not."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.filtering import Filtered
from segue.embeddings.embedding import TrackVectors
from segue.embeddings.genre_parents import CHOICES
from segue.embeddings.genres import annotate, track_votes, unlabelled
from segue.pipeline.job import job
from segue.sources.genre_table import read_genre_table

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    playlists = store.load(run.input.data, Filtered).sequences
    if run.input.artist_genres:
        tracks = store.load(run.input.tracks, TrackVectors)
        artist_genres = store.scan_table(run.input.artist_genres).collect()
        parents = read_genre_table(run.input.parents, CHOICES)
        votes = track_votes(corpus.track_artists[tracks.rows >= 0], artist_genres, parents)
        genres = annotate(playlists, tracks, votes, run.params.seed, **run.params.settings)
    else:
        genres = unlabelled(playlists, "there is no table of genres; add artist_genres=FILE to --config")
    store.save(genres, run.output.genres, corpus.origin, run.params.settings)
