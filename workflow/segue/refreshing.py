"""The daily refresh: a method on newer playlists, with whatever it has learnt that can be kept."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from segue.classes import import_path
from segue.contract import fit_model
from segue.data.corpus import Corpus
from segue.errors import InputError
from segue.hybrids.hybrid import Hybrid
from segue.hybrids.meta_rerank import MetaRerank
from segue.methods import RANKER
from segue.settings import checked


def refreshed(
    stored: Any, code: str, settings: Mapping[str, Any], old: Corpus, new: Corpus, tables: Mapping[str, pl.DataFrame]
) -> Any:
    """Trained weights and tuned mixes are kept. A model without a method `refreshed` is fitted anew, by `code`."""
    if isinstance(stored, MetaRerank):
        features = _needed(["audio_features"], tables)["audio_features"]
        return replace(MetaRerank.of(stored.base, features, len(new.track_counts)), threshold=stored.threshold)
    if isinstance(stored, Hybrid):
        return stored
    if import_path(type(stored)) == RANKER:
        typed = checked(stored.Settings, settings)
        return stored.refreshed(old, new, typed, _needed(typed.outside_data, tables))
    if hasattr(stored, "refreshed"):
        return stored.refreshed(old, new)
    return fit_model(code, new, settings)


def _needed(names: list[str], tables: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    if missing := [name for name in names if name not in tables]:
        raise InputError(f"this model was fitted with {' and '.join(missing)}; give that to the refresh too")
    return {name: tables[name] for name in names}
