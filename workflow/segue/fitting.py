"""`segue.fit`: from a table of playlists to a model, without the workflow."""

from collections.abc import Mapping
from typing import Any

from tqdm import tqdm

from segue.contract import fit_model, make_hybrid
from segue.errors import InputError
from segue.methods import TUNED_KINDS, Method, available, configured, method_named
from segue.models.popularity import Popularity
from segue.recommender import Recommender
from segue.sources.reading import read_corpus
from segue.sources.tables.settings import ReadSettings


def fit(
    playlists: Any, method: str = "main", *, methods: Mapping[str, Any] | None = None, **settings: Any
) -> Recommender:
    """Fit a method to a polars or pandas frame of playlists, or to whatever the workflow's `playlists` may name.

    `method` is one of segue's, or the import path of your own, such as "mymodel:ALS". `settings` are the
    method's own, as in the config's `methods` block, and the table reader's, such as `columns`. `methods`
    holds the settings of a hybrid's parts, by name.
    """
    if not isinstance(method, str):
        raise InputError(f'name the method, as in "idf_knn" or "mymodel:ALS"; {method!r} is no name')
    reading = {key: settings.pop(key) for key in ReadSettings.model_fields if key in settings}
    # The name becomes that of a folder when the model is saved.
    name = method.replace(":", ".")
    known = configured(methods or {})
    known[name] = method_named(method, known).with_settings(settings)
    # Reading may take minutes, so what is wrong whatever the playlists hold is refused first.
    _needed(name, known, {"titles", "audio features"})
    corpus = read_corpus(playlists, **reading)
    needed = _needed(name, known, {"titles"} if corpus.titles.count() else set())
    stored = {
        part: fit_model(each.code, corpus, each.settings) if each.fitted else make_hybrid(each.code, each.settings)
        for part, each in tqdm(needed.items(), "fitting", unit="method", delay=5, disable=len(needed) == 1)
    }
    columns = {key: header for key, header in ReadSettings.of(reading).columns if header}
    used = {part: each.settings for part, each in needed.items()}
    return Recommender(corpus, name, stored, Popularity.fit(corpus), used, columns)


def _needed(name: str, methods: dict[str, Method], inputs_have: set[str]) -> dict[str, Method]:
    """The method and all its parts, cut down to what the playlists allow."""
    usable, lacking = available(methods, inputs_have)
    if name in lacking:
        raise InputError(f"{name} needs {lacking[name]}, and these playlists have none")
    needed, pending = dict[str, Method](), [name]
    while pending:
        part = pending.pop()
        if usable[part].kind in TUNED_KINDS:
            raise InputError(
                f"{part} is tuned on a local sample, which only the workflow draws: "
                f'build a results folder with `segue run`, and open it with segue.load(folder, "{part}")'
            )
        needed[part] = usable[part]
        pending += usable[part].parts
    return needed
