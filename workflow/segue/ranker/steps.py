"""Which stored steps make up each ranker of a workflow. A step that two methods would take alike is taken once."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segue.data.layout import Layout
from segue.methods import Method

# The settings that shape each network.
NETWORK_KEYS = {
    "whole": ("neural",),
    "withheld": ("neural", "queries", "fewest_playlists", "withheld_share", "most_followers", "seed"),
}
# The local corpus holds no playlist of any sample, so its weights leak nothing into the small corpus's test.
TRAINED_ON = {"small": "local"}


@dataclass(frozen=True)
class Steps:
    methods: Mapping[str, Method]
    layout: Layout

    def settings(self, method: str, step: str) -> dict[str, Any]:
        """Those that shape the step: a network, or the weights."""
        settings = self.methods[method].settings
        return {key: settings[key] for key in NETWORK_KEYS.get(step, settings) if key != "artist_bonus"}

    def network(self, corpus: str, method: str, step: str) -> Path | list[Path]:
        settings = self.methods[method].settings
        if "neural" not in settings["signals"]:
            return []
        if step == "whole" and settings["neural"] == self.methods["neural"].settings:
            return self.layout.model(corpus, "neural")
        return self._shared(corpus, method, step)

    def weights(self, corpus: str, method: str) -> Path:
        return self._shared(TRAINED_ON.get(corpus, corpus), method, "weights")

    def tables(self, method: str) -> list[Path]:
        return [self.layout.table(name) for name in self.methods[method].tables]

    def _shared(self, corpus: str, method: str, step: str) -> Path:
        rankers = (name for name, each in self.methods.items() if each.kind == "ranker")
        first = next(name for name in rankers if self.settings(name, step) == self.settings(method, step))
        return self.layout.training(corpus, first, step)
