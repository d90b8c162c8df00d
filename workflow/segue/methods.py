"""The registry: every method by name, without importing it, and what the config makes of them."""

import difflib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, create_model

from segue.classes import is_ours
from segue.contract import is_hybrid, method_class, settings_class
from segue.errors import InputError
from segue.schema import Remade, remade_settings
from segue.settings import NAMES_PARTS, checked


@dataclass(frozen=True)
class Method:
    """`code` is the import path of its class, and `kind` picks the rules that build it.

    `needs` names what the inputs must have. `settings` replace the class's own defaults.
    """

    code: str
    kind: str = "model"
    needs: str | None = None
    threaded_fit: bool = False
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def fitted(self) -> bool:
        """Whether each corpus has its own model of it, rather than all sharing one hybrid."""
        return self.kind not in ("hybrid", *TUNED_KINDS)

    @property
    def parts(self) -> list[str]:
        """The methods whose rankings it combines."""
        named = [self.settings[key] for key in self._part_keys if self.settings[key]]
        return sorted({part for names in named for part in ([names] if isinstance(names, str) else names)})

    @property
    def tables(self) -> list[str]:
        """The tables of outside data that a ranker's signals read."""
        return self.settings["outside_data"] if self.kind == "ranker" else []

    @property
    def uses_outside_data(self) -> bool:
        return self.kind == "reranker" or bool(self.tables)

    def within(self, inputs_have: Collection[str]) -> Method:
        """Without the signals whose tables the inputs lack."""
        given = [name for name in self.tables if _spoken(name) in inputs_have]
        return replace(self, settings=self.settings | {"outside_data": given}) if self.tables else self

    def with_settings(self, changes: Mapping[str, Any], prefix: str = "", noun: str = "setting") -> Method:
        """With all its settings, checked. An error calls a key `noun`, and puts `prefix` before it."""
        settings = checked(self._settings_class, self.settings | dict(changes), prefix, noun)
        return replace(self, settings=settings.model_dump(mode="json"))

    def without(self, absent: Collection[str]) -> Method:
        """Without these parts, and without those of weight 0."""

        def kept(names: Any) -> Any:
            if isinstance(names, dict):
                return {part: weight for part, weight in names.items() if weight and part not in absent}
            if isinstance(names, list):
                return [part for part in names if part not in absent]
            return None if names in absent else names

        return replace(self, settings=self.settings | {key: kept(self.settings[key]) for key in self._part_keys})

    @property
    def _settings_class(self) -> type[BaseModel]:
        return remade_settings(self.code) or settings_class(method_class(self.code))

    @property
    def _part_keys(self) -> list[str]:
        fields = self._settings_class.model_fields
        return [key for key in fields if fields[key].json_schema_extra == {NAMES_PARTS: True}]


# These are tuned on a local sample, which `segue.fit` does not draw.
TUNED_KINDS = ("tuned", "reranker")
RANKER = "segue.ranker.ranker:Ranker"

REGISTRY = {
    "popularity": Method("segue.models.popularity:Popularity"),
    "s_knn": Method("segue.models.s_knn:SessionKNN"),
    "item_cf": Method("segue.models.item_cf:ItemCF"),
    "idf_knn": Method("segue.models.idf_knn:IdfKNN"),
    "als_mf": Method("segue.models.als_mf:AlsMF", threaded_fit=True),
    "bpr_mf": Method("segue.models.bpr_mf:BprMF"),
    "rp3beta": Method("segue.models.rp3beta:RP3beta"),
    "ials": Method("segue.models.ials:IALS", threaded_fit=True),
    "neural": Method("segue.models.neural:Neural"),
    "weighted_tracks": Method("segue.hybrids.weighted:Weighted", "hybrid"),
    "string_match": Method("segue.models.string_match:StringMatch", needs="titles"),
    "title_mf": Method("segue.models.title_mf:TitleMF", needs="titles", threaded_fit=True),
    "weighted_titles": Method(
        "segue.hybrids.weighted:Weighted",
        "hybrid",
        needs="titles",
        settings={"weights": {"string_match": 0.5, "title_mf": 0.5}},
    ),
    "switch": Method("segue.hybrids.switch:Switch", "hybrid"),
    "tuned": Method("segue.hybrids.tuned:Tuned", "tuned"),
    "meta_rerank": Method("segue.hybrids.meta_rerank:MetaRerank", "reranker", needs="audio features"),
    "main": Method(RANKER, "ranker"),
    "creative": Method(RANKER, "ranker", settings={"outside_data": ["audio_features", "artist_genres"]}),
}


def method_named(name: str, methods: Mapping[str, Method]) -> Method:
    """One of `methods`, or a user's own by its import path."""
    if ":" in name:
        return Method(name, "hybrid" if is_hybrid(method_class(name)) else "model", threaded_fit=True)
    if name not in methods:
        close = difflib.get_close_matches(name, methods, 1)
        advice = f"did you mean {close[0]}?" if close else "a method of your own is named as module:Class"
        raise InputError(f"{name} is not one of {', '.join(methods)}; {advice}")
    return methods[name]


def configured(blocks: Mapping[str, Any], noun: str = "setting") -> dict[str, Method]:
    """The registry's methods, with the settings of a `methods` block laid over their defaults."""
    names: dict[str, Any] = dict.fromkeys(REGISTRY, (dict[str, Any], {}))
    given = checked(create_model("Methods", __base__=Remade, **names), blocks, "methods.", noun)
    return {name: REGISTRY[name].with_settings(changes, f"methods.{name}.", noun) for name, changes in given}


def declared(config: Mapping[str, Any]) -> dict[str, Method]:
    """The registry's methods with their settings, then the config's variants and searched methods."""
    methods = configured(config["methods"])
    for name, variant in config["variants"].items():
        changes = {key: value for key, value in variant.items() if key != "method"}
        methods[name] = method_named(variant["method"], methods).with_settings(changes)
    for name in config["search"]["methods"]:
        methods[f"{name}_searched"] = replace(methods[name], kind="searched")
    for name, method in methods.items():
        if method.kind == "ranker" and method.settings["most_followers"] is None:
            methods[name] = method.with_settings({"most_followers": config["samples"]["most_followers"]})
    return methods


def with_parts(name: str, methods: Mapping[str, Method]) -> list[str]:
    """A method, its parts, and theirs."""
    return list(dict.fromkeys([name, *(each for part in methods[name].parts for each in with_parts(part, methods))]))


def config_of(manifests: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """The blocks `methods` and `variants` that give these stored methods again.

    A method is recognised by the keys of its settings, so a user's own is left out, and so is one whose
    settings have changed since. That one takes its defaults.
    """
    blocks: dict[str, dict[str, Any]] = {"methods": {}, "variants": {}}
    for name, manifest in manifests.items():
        if name.endswith("_searched") or not is_ours(manifest.get("value", {}).get("class", "")):
            continue
        settings = manifest.get("settings") or {}
        for base in [name] if name in REGISTRY else REGISTRY:
            if (changes := _changes(REGISTRY[base], settings)) is not None:
                if name not in REGISTRY:
                    blocks["variants"][name] = {"method": base} | {k: v for k, v in settings.items() if v is not None}
                elif changes:
                    blocks["methods"][name] = changes
                break
    return blocks


def fitting_class(name: str, stored_class: str, settings: Mapping[str, Any] | None) -> str:
    """The class that fits a stored method. That of its model may be another, which several methods share."""
    name = name.removesuffix("_searched")
    variants = config_of({name: {"value": {"class": stored_class}, "settings": settings}})["variants"]
    base = variants[name]["method"] if name in variants else name
    return REGISTRY[base].code if base in REGISTRY else stored_class


def _changes(method: Method, stored: dict[str, Any]) -> dict[str, Any] | None:
    """How stored settings differ from the method's defaults; None if they are not settings of that method."""
    defaults = method.with_settings({}).settings
    if stored.keys() != defaults.keys():
        return None
    changes = {key: value for key, value in stored.items() if value not in (None, defaults[key])}
    # The config's weights are laid over the defaults, so a part that was left out needs a weight of 0.
    changes |= {key: dict.fromkeys(defaults[key], 0) | value for key, value in changes.items() if type(value) is dict}
    with suppress(InputError):
        method.with_settings(changes)
        return changes
    return None


def available(methods: dict[str, Method], inputs_have: Collection[str]) -> tuple[dict[str, Method], dict[str, str]]:
    """The methods that these inputs allow, hybrids cut down to such parts; and what each other one lacks."""
    usable, lacking = dict[str, Method](), dict[str, str]()

    def allows(name: str, users: tuple[str, ...] = ()) -> bool:
        if name not in methods:
            raise InputError(f"config: {users[-1]} names the unknown method {name} as a part")
        if name in users:
            raise InputError(f"config: {name} is a part of itself ({' > '.join([*users, name])})")
        method = methods[name]
        if method.uses_outside_data and users:
            raise InputError(f"config: {name} cannot be a part of {users[-1]}: outside data must stay out of hybrids")
        absent = {part for part in method.parts if not allows(part, (*users, name))}
        kept = method.without(absent).within(inputs_have)
        if method.needs and method.needs not in inputs_have:
            lacking[name] = method.needs
        elif method.tables and not kept.tables and name != "main":
            lacking[name] = " or ".join(map(_spoken, method.tables))
        elif absent and not kept.parts:
            # The evaluation and the report cannot do without these two.
            if name in ("switch", "tuned"):
                raise InputError(f"config: {name} needs a part that works without {lacking[min(absent)]}")
            lacking[name] = lacking[min(absent)]
        elif not method.fitted and not kept.parts:
            raise InputError(f"config: {name} needs a weight above 0")
        else:
            usable[name] = kept
        return name in usable

    return {name: usable[name] for name in methods if allows(name)}, lacking


def _spoken(table: str) -> str:
    return table.replace("_", " ")
