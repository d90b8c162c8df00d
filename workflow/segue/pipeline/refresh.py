"""Which methods `refresh=true` carries over from what a results folder serves."""

import logging
from dataclasses import dataclass, field, replace
from pathlib import Path

from segue.classes import is_ours
from segue.contract import method_class
from segue.data import served, store
from segue.methods import REGISTRY, TUNED_KINDS, Method

NOTHING_TO_KEEP = "refresh=true finds no trained main in {}, so this run trains it if it is needed"
OTHER_SETTINGS = "refresh=true keeps the settings that these were built with, not the config's: {}"


@dataclass(frozen=True)
class Refresh:
    """`methods` are the served ones, with the settings that they were built with. It is empty in other runs."""

    methods: dict[str, Method] = field(default_factory=dict)
    has_discovery: bool = False
    notes: list[tuple[int, str]] = field(default_factory=list)
    has_meanings: bool = False

    @staticmethod
    def of(results: Path, configured: dict[str, Method]) -> Refresh:
        methods = {}
        for name, method in configured.items():
            layout = (version := served.open_served(results, name)).layout
            if name in served.parts_of(layout) and (layout.stored(name) != layout.hybrid(name)) == method.fitted:
                settings = method.settings | (store.read_manifest(version.layout.stored(name))["settings"] or {})
                # What a search found is among the stored settings.
                methods[name] = replace(method, settings=settings, kind=method.kind.replace("searched", "model"))
        notes = [] if "main" in methods else [(logging.WARNING, NOTHING_TO_KEEP.format(results))]
        if changed := [name for name, method in methods.items() if method.settings != configured[name].settings]:
            notes.append((logging.INFO, OTHER_SETTINGS.format(", ".join(changed))))
        index = served.open_served(results, served.DISCOVERY)
        has_meanings = served.MEANINGS in served.parts_of(served.open_served(results, served.MEANINGS).layout)
        return Refresh(methods, served.DISCOVERY in served.parts_of(index.layout), notes, has_meanings)

    @property
    def trained(self) -> list[str]:
        """The models that keep their weights. The others are fitted anew by their usual rule."""
        return [name for name, method in self.methods.items() if method.fitted and _keeps_weights(method)]

    @property
    def tuned(self) -> list[str]:
        return [name for name, method in self.methods.items() if method.kind in TUNED_KINDS]


def _keeps_weights(method: Method) -> bool:
    """segue's own classes are not imported to find out, since that would slow every run's start."""
    if is_ours(method.code):
        return method.code in (REGISTRY["main"].code, REGISTRY["neural"].code)
    return hasattr(method_class(method.code), "refreshed")
