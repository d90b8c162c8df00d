"""What happens around a run's jobs: before the first, and after one has failed."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from snakemake.logging import logger

from segue.methods import Method
from segue.pipeline.folder import claim, drop_former_models
from segue.pipeline.inputs import Inputs
from segue.pipeline.postmortem import cause_of_failure

# Keeps each lock until the process ends. An importer's every `use rule` starts the same run anew.
_claim_once = cache(claim)


@dataclass(frozen=True)
class Run:
    inputs: Inputs
    methods: dict[str, Method]
    lacking: dict[str, str]

    @property
    def results(self) -> Path:
        return self.inputs.results

    def start(self) -> None:
        _claim_once(self.results, self.inputs.source)
        drop_former_models(self.results, [name for name, method in self.methods.items() if not method.fitted])
        for lacked in sorted(set(self.lacking.values())):
            names = ", ".join(name for name in self.lacking if self.lacking[name] == lacked)
            logger.warning(f"segue: left out for want of {lacked}: {names}")

    def explain_failure(self, rule: str, log: Path, on_this_terminal: bool) -> None:
        if cause := cause_of_failure(rule, log, on_this_terminal):
            logger.error(f"segue: {cause}")
