"""Recommendations from a table of playlists.

    model = segue.fit(playlists)
    table = model.recommend(queries, n=50)

docs/library.md is the manual. Each name is imported when it is first used, so that `import segue` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segue.errors import InputError
    from segue.evaluating import Evaluation, evaluate
    from segue.fitting import fit
    from segue.recommender import Recommender, load

__all__ = ["Evaluation", "InputError", "Recommender", "evaluate", "fit", "load"]

_MODULES = {
    "InputError": "errors",
    "Recommender": "recommender",
    "fit": "fitting",
    "load": "recommender",
    "Evaluation": "evaluating",
    "evaluate": "evaluating",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'segue' has no attribute {name!r}")
    return getattr(import_module(f"segue.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
