"""The registry: every method by name, without importing it, and what the config makes of them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from segue.errors import InputError


@dataclass(frozen=True)
class Method:
    """`kind` picks the rules that build it. `needs` names what the inputs must have."""

    code: str
    kind: str = "model"
    needs: str | None = None
    threaded_fit: bool = False
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def fitted(self) -> bool:
        """Whether each corpus has its own model of it, rather than all sharing one hybrid."""
        return self.kind in ("model", "searched", "ranker")

    @property
    def parts(self) -> list[str]:
        named = [self.settings.get(key) for key in PART_KEYS]
        return sorted({*self.settings.get("weights", ()), *self.settings.get("parts", ()), *filter(None, named)})


PART_KEYS = ("tracks", "titles", "base")
# It stands in for the ranker on a corpus too small to train on.
FALLBACK = "tuned"

REGISTRY = {
    "popularity": Method("segue.models.popularity:Popularity"),
    "s_knn": Method("segue.models.s_knn:SessionKNN"),
    "item_cf": Method("segue.models.item_cf:ItemCF"),
    "idf_knn": Method("segue.models.idf_knn:IdfKNN"),
    "als_mf": Method("segue.models.als_mf:AlsMF", threaded_fit=True),
    "bpr_mf": Method("segue.models.bpr_mf:BprMF"),
    "weighted_tracks": Method("segue.hybrids.weighted:Weighted", "hybrid"),
    "string_match": Method("segue.models.string_match:StringMatch", needs="titles"),
    "title_mf": Method("segue.models.title_mf:TitleMF", needs="titles", threaded_fit=True),
    "weighted_titles": Method("segue.hybrids.weighted:Weighted", "hybrid", needs="titles"),
    "switch": Method("segue.hybrids.switch:Switch", "hybrid"),
    "tuned": Method("segue.hybrids.tuned:Tuned", "tuned"),
    "meta_rerank": Method("segue.hybrids.meta_rerank:MetaRerank", "reranker", needs="audio features"),
    "main": Method("segue.hybrids.ranker.ranker:Ranker", "ranker"),
    "creative": Method("segue.hybrids.meta_rerank:MetaRerank", "reranker", needs="audio features"),
}


def declared(config: dict[str, Any]) -> dict[str, Method]:
    """The registry's methods with their settings, then the config's variants and searched methods."""
    methods = {name: replace(method, settings=config["methods"].get(name, {})) for name, method in REGISTRY.items()}
    for name, variant in config["variants"].items():
        base = methods[variant["method"]]
        methods[name] = replace(base, settings=base.settings | {k: v for k, v in variant.items() if k != "method"})
    for name in config["search"]["methods"]:
        methods[f"{name}_searched"] = replace(methods[name], kind="searched")
    return methods


def available(methods: dict[str, Method], inputs_have: Collection[str]) -> tuple[dict[str, Method], dict[str, str]]:
    """The methods that these inputs allow, hybrids cut down to such parts; and what each other one lacks."""
    usable, lacking = dict[str, Method](), dict[str, str]()

    def allows(name: str, users: tuple[str, ...] = ()) -> bool:
        if name not in methods:
            raise InputError(f"config: {users[-1]} names the unknown method {name} as a part")
        if name in users:
            raise InputError(f"config: {name} is a part of itself ({' > '.join([*users, name])})")
        method = methods[name]
        if method.kind == "ranker" and FALLBACK in users:
            raise InputError(f"config: {name} cannot be a part of {FALLBACK}, which stands in for it on a small corpus")
        if method.kind == "reranker" and users:
            raise InputError(f"config: {name} cannot be a part of {users[-1]}: audio features must stay out of hybrids")
        absent = {part for part in method.parts if not allows(part, (*users, name))}
        kept = replace(method, settings=_without(method.settings, absent))
        if method.needs and method.needs not in inputs_have:
            lacking[name] = method.needs
        elif absent and not kept.parts:
            # The evaluation and the report cannot do without these two.
            if name in ("switch", FALLBACK):
                raise InputError(f"config: {name} needs a part that works without {lacking[min(absent)]}")
            lacking[name] = lacking[min(absent)]
        elif method.parts and not kept.parts:
            raise InputError(f"config: {name} needs a weight above 0")
        else:
            usable[name] = kept
        return name in usable

    return {name: usable[name] for name in methods if allows(name)}, lacking


def _without(settings: dict[str, Any], absent: set[str]) -> dict[str, Any]:
    kept = settings | {key: None for key in PART_KEYS if settings.get(key) in absent}
    if "weights" in settings:
        kept["weights"] = {
            part: weight for part, weight in settings["weights"].items() if weight and part not in absent
        }
    if "parts" in settings:
        kept["parts"] = [part for part in settings["parts"] if part not in absent]
    return kept
