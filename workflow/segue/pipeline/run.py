"""What happens around a run's jobs: before the first, after the last, and after one has failed."""

import logging
import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from segue.data import served
from segue.data.layout import Layout
from segue.errors import InputError
from segue.methods import Method
from segue.pipeline.costs import job_kind
from segue.pipeline.folder import claim
from segue.pipeline.inputs import CRAWLS, Inputs
from segue.pipeline.internals import say
from segue.pipeline.postmortem import cause_of_failure
from segue.pipeline.summary import summary
from segue.pipeline.wants import how_to_supply

# Keeps each lock until the process ends. An importer's every `use rule` starts the same run anew.
_claim_once = cache(claim)
_started = set[Path]()


@dataclass(frozen=True)
class Run:
    config: dict[str, Any]
    inputs: Inputs
    methods: dict[str, Method]
    lacking: dict[str, str]
    notes: list[tuple[int, str]]
    expected_seconds: Callable[[str, Mapping[str, str]], float]

    @property
    def results(self) -> Path:
        return self.inputs.results

    def announce(self, jobs: Mapping[int, tuple[str, Mapping[str, str]]], cores: int | None, logs: list[str]) -> None:
        """`jobs` has the rule and the wildcards of each job that is to run, by its id."""
        steps = {
            job: (job_kind(rule, wildcards), self.expected_seconds(rule, wildcards))
            for job, (rule, wildcards) in jobs.items()
        }
        is_crawl = any(rule in CRAWLS for rule, _ in jobs.values())
        plan = {
            "steps": steps,
            "cores": cores,
            "log": ", ".join(map(os.path.relpath, logs)),
            "is_predictable": not is_crawl,
        }
        count = f"{len(jobs):,} job{'s' * (len(jobs) != 1)}"
        say(logging.INFO, f"building {self.results} from {self.inputs.source}, in {count}", plan)

    def start(self) -> None:
        _claim_once(self.results, self.inputs.source)
        _started.add(self.results)
        Layout(self.results).record_kinds({name: method.fitted for name, method in self.methods.items()})
        for lacked in sorted(set(self.lacking.values())):
            names = ", ".join(name for name in self.lacking if self.lacking[name] == lacked)
            advice = how_to_supply(lacked, self.config["samples"]["protocol"])
            say(logging.WARNING, f"left out for want of {lacked}: {names}. {advice}")
        for level, note in self.notes:
            say(level, note)

    def succeed(self) -> None:
        """Serve what is built. A run with no job to do may find what a killed one built and never served."""
        if self.results not in _started:
            try:
                if not served.is_due(self.results):
                    return
                _claim_once(self.results, self.inputs.source)
            except InputError:  # The folder is another run's, or is not ours to write to.
                return
        try:
            served.publish(self.results, self.methods)
        except OSError as error:
            raise InputError(f"{self.results} is built but cannot be served ({error}); run this again") from None

    def summarise(self, targets: Collection[Path]) -> None:
        # --touch and --immediate-submit end well without having built them.
        built = [target for target in targets if target.exists()]
        state = "done" if self.results in _started else "nothing to do: all is up to date"
        say(logging.INFO, f"{state}\n{summary(self.inputs, self.config, self.methods, built)}".rstrip())

    def fail(self) -> None:
        with suppress(OSError):
            served.restore_corpus(self.results)

    def explain_failure(self, rule: str, log: Path, on_this_terminal: bool) -> None:
        say(logging.ERROR, cause_of_failure(rule, log, on_this_terminal))
