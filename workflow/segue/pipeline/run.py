"""What happens around a run's jobs: before the first, and after one has failed."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from segue.data import served
from segue.data.layout import Layout
from segue.errors import InputError
from segue.methods import Method
from segue.pipeline.folder import claim
from segue.pipeline.inputs import Inputs
from segue.pipeline.internals import say
from segue.pipeline.postmortem import cause_of_failure

# Keeps each lock until the process ends. An importer's every `use rule` starts the same run anew.
_claim_once = cache(claim)
_started = set[Path]()


@dataclass(frozen=True)
class Run:
    inputs: Inputs
    methods: dict[str, Method]
    lacking: dict[str, str]
    notes: list[tuple[int, str]]

    @property
    def results(self) -> Path:
        return self.inputs.results

    def start(self) -> None:
        _claim_once(self.results, self.inputs.source)
        _started.add(self.results)
        Layout(self.results).record_kinds({name: method.fitted for name, method in self.methods.items()})
        for lacked in sorted(set(self.lacking.values())):
            names = ", ".join(name for name in self.lacking if self.lacking[name] == lacked)
            say(logging.WARNING, f"left out for want of {lacked}: {names}")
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

    def fail(self) -> None:
        with suppress(OSError):
            served.restore_corpus(self.results)

    def explain_failure(self, rule: str, log: Path, on_this_terminal: bool) -> None:
        if cause := cause_of_failure(rule, log, on_this_terminal):
            say(logging.ERROR, cause)
