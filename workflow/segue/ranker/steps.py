"""Which stored steps make up each ranker of a workflow. A step that two methods would take alike is taken once."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segue.data.layout import Layout
from segue.data.samples import LOCAL, SMALL
from segue.methods import Method

NETWORK_KEYS = ("neural", "networks", "queries", "fewest_playlists", "most_followers", "seed")
RANKING_KEYS = ("artist_bonus", "new_release_bonus")
# The local corpus holds no playlist of any sample, so its weights leak nothing into the small corpus's test.
TRAINED_ON = {SMALL: LOCAL}


@dataclass(frozen=True)
class Steps:
    methods: Mapping[str, Method]
    layout: Layout

    def settings(self, method: str, step: str) -> dict[str, Any]:
        """Those that shape the step: "network" or "weights"."""
        settings = self.methods[method].settings
        keys = NETWORK_KEYS if step == "network" else settings
        return {key: settings[key] for key in keys if key not in RANKING_KEYS}

    def networks(self, corpus: str, method: str) -> list[Path]:
        settings, owner = self.methods[method].settings, self._first_alike(method, "network")
        count = settings["networks"] * ("neural" in settings["signals"])
        return [self.layout.training(corpus, owner, f"network-{number}") for number in range(count)]

    def weights(self, corpus: str, method: str) -> Path:
        return self.layout.training(TRAINED_ON.get(corpus, corpus), self._first_alike(method, "weights"), "weights")

    def tables(self, method: str) -> list[Path]:
        return [self.layout.table(name) for name in self.methods[method].tables]

    def _first_alike(self, method: str, step: str) -> str:
        rankers = (name for name, each in self.methods.items() if each.kind == "ranker")
        return next(name for name in rankers if self.settings(name, step) == self.settings(method, step))
