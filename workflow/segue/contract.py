"""What the class of a method must offer, be it segue's or a user's, and how it is called.

A model's class has a nested class `Settings`, and a static method `fit(corpus, settings)` that returns
a `Model`. Without `Settings`, the further parameters of `fit` are its settings. A hybrid's class has
`Settings` and `combine`, and is made from its settings alone.
"""

import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any, get_type_hints

from pydantic import BaseModel, create_model

from segue.classes import class_named, is_ours, package_of
from segue.errors import InputError
from segue.schema import Remade
from segue.settings import checked


def method_class(code: str) -> Any:
    """The class at an import path that the user has given, and so trusts."""
    if not all(name.isidentifier() for name in code.replace(":", ".", 1).split(".")):
        raise InputError(f"{code} is not an import path such as mymodel:ALS, which names the class ALS in mymodel.py")
    kind = class_named(code, [package_of(code)])
    has_fit = isinstance(inspect.getattr_static(kind, "fit", None), staticmethod | classmethod)
    if not (is_ours(code) or is_hybrid(kind) or has_fit):
        raise InputError(f"{code} needs a static method fit(corpus, settings) that returns the fitted model")
    return kind


def is_hybrid(kind: type) -> bool:
    return hasattr(kind, "combine")


@cache
def settings_class(kind: Any) -> type[BaseModel]:
    if hasattr(kind, "Settings"):
        if not (isinstance(kind.Settings, type) and issubclass(kind.Settings, BaseModel)):
            raise InputError(f"{kind.__name__}.Settings must derive from segue.settings.BaseSettings")
        return kind.Settings
    if is_hybrid(kind):
        raise InputError(f"the hybrid {kind.__name__} needs a class Settings that names its parts")
    parameters, hints = list(inspect.signature(kind.fit).parameters.values())[1:], get_type_hints(kind.fit)
    fields: dict[str, Any] = {}
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            raise InputError(f"{kind.__name__}.fit must name each of its settings, so that they can be checked")
        default = ... if parameter.default is parameter.empty else parameter.default
        implied = Any if default is ... or default is None else type(default)
        fields[parameter.name] = (hints.get(parameter.name, implied), default)
    return create_model("Settings", __base__=Remade, **fields)


def make_hybrid(code: str, settings: Mapping[str, Any]) -> Any:
    """From checked settings, in which a part that the inputs do not allow is already left out."""
    return method_class(code)(**settings)


def fit_model(code: str, corpus: Any, settings: Mapping[str, Any], *outside_data: Any) -> Any:
    """Fit the class at `code` to a corpus. Settings that are not given take their defaults."""
    kind = method_class(code)
    typed = checked(settings_class(kind), settings)
    model = kind.fit(corpus, typed, *outside_data) if hasattr(kind, "Settings") else kind.fit(corpus, **dict(typed))
    if not hasattr(model, "rank"):
        raise InputError(f"{code}.fit must return the fitted model, with a method rank(queries, n), not {model!r:.60}")
    return model
