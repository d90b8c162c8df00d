"""`segue.fit`: from a table of playlists to a model, without the workflow."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from segue.classes import package_of
from segue.contract import fit_model, make_hybrid
from segue.data.corpus import Corpus
from segue.errors import InputError
from segue.methods import TUNED_KINDS, Method, available, configured, method_named, with_parts
from segue.models.popularity import Popularity
from segue.progress import progress
from segue.recommender import Recommender
from segue.recommending.rules import checked_count
from segue.sources.reading import read_corpus
from segue.sources.side_tables import read_outside_data
from segue.sources.tables.settings import ReadSettings
from segue.titles.encoder import Encoder
from segue.titles.meanings import Meanings
from segue.titles.settings import ENCODED_TITLES


def fit(
    playlists: Any,
    method: str = "main",
    *,
    tracks: Any = None,
    methods: Mapping[str, Any] | None = None,
    audio_features: Path | str | None = None,
    artist_genres: Path | str | None = None,
    title_encoder: Path | str | None = None,
    encoded_titles: int = ENCODED_TITLES,
    **settings: Any,
) -> Recommender:
    """Fit a method to a polars or pandas frame of playlists, or to whatever the workflow's `playlists` may name.

    `method` is one of segue's, or the import path of your own, such as "mymodel:ALS". `settings` are the
    method's own, as in the config's `methods` block, and the table reader's, such as `columns`. `methods`
    holds the settings of a hybrid's parts, by name. `audio_features` and `artist_genres` are files for `creative`.
    `tracks` is a catalogue: a frame or file of tracks, which `main` can recommend before any playlist holds them.
    With a `title_encoder`, a name on the Hugging Face hub or a folder, titles also match by their meaning.
    """
    if not isinstance(method, str):
        raise InputError(f'name the method, as in "idf_knn" or "mymodel:ALS"; {method!r} is no name')
    reading = {key: settings.pop(key) for key in ReadSettings.model_fields if key in settings}
    # The name becomes that of a folder when the model is saved.
    name = method.replace(":", ".")
    known = configured(methods or {})
    # `switch` has a setting of this name, for its part that ranks by tracks.
    if isinstance(tracks, str) and tracks in known and "tracks" in method_named(method, known).settings:
        settings["tracks"], tracks = tracks, None
    known[name] = method_named(method, known).with_settings(settings)
    # Reading may take minutes, so what is wrong whatever the playlists hold is refused first.
    outside = {need for need, file in (("audio features", audio_features), ("artist genres", artist_genres)) if file}
    _needed(name, known, {"titles", *outside})
    limit, encoder = checked_count("encoded_titles", encoded_titles), title_encoder and Encoder.fetch(title_encoder)
    corpus = read_corpus(playlists, tracks, **reading)
    tables = read_outside_data(corpus, audio_features, artist_genres)
    needed = _needed(name, known, outside | ({"titles"} if corpus.titles.count() else set()))
    meanings = Meanings.fit(corpus, encoder, limit) if encoder else None
    stored = {
        part: _made(each, corpus, tables)
        for part, each in progress(needed.items(), "fitting" if len(needed) > 1 else None)
    }
    columns = {key: header for key, header in ReadSettings.of(reading).columns if header}
    used = {part: each.settings for part, each in needed.items()}
    codes = {part: each.code for part, each in needed.items()}
    popularity, trust = Popularity.fit(corpus), set(map(package_of, codes.values()))
    return Recommender(corpus, name, stored, popularity, used, columns, codes, meanings=meanings, trust=trust)


def _made(method: Method, corpus: Corpus, tables: Mapping[str, pl.DataFrame]) -> Any:
    if not method.fitted:
        return make_hybrid(method.code, method.settings)
    return fit_model(method.code, corpus, method.settings, *([tables] if method.tables else []))


def _needed(name: str, methods: dict[str, Method], inputs_have: set[str]) -> dict[str, Method]:
    """The method and all its parts, cut down to what the playlists allow."""
    usable, lacking = available(methods, inputs_have)
    if name in lacking:
        raise InputError(f"{name} needs {lacking[name]}, which the inputs lack")
    needed = {part: usable[part] for part in with_parts(name, usable)}
    for part, method in needed.items():
        if method.kind in TUNED_KINDS:
            raise InputError(
                f"{part} is tuned on a local sample, which segue.fit does not draw: "
                f'build a results folder with `segue run`, and open it with segue.load(folder, "{part}")'
            )
    return needed
