"""When a job runs again: whenever its stamp differs from the one that it recorded. See docs/architecture.md."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segue.hashing import code_hash, digest, file_fingerprint, module_files
from segue.pipeline import records

# A param whose name begins so shapes no result, or is covered by another param.
UNSTAMPED = "unstamped_"


@dataclass(frozen=True)
class PlannedJob:
    """`built_inputs` are other jobs' outputs, and `given_inputs` are the user's files."""

    results: Path
    rule: str
    wildcards: dict[str, str]
    script: Path
    params: dict[str, Any]
    built_inputs: list[Path]
    given_inputs: list[Path]

    @property
    def name(self) -> str:
        """Such as `fit_model/full/s_knn`."""
        return "/".join([self.rule, *(value for _, value in sorted(self.wildcards.items()))])

    @property
    def stamp(self) -> str:
        """Covers the params, the inputs, and the code of the script and of the class in the param `code`."""
        params = {key: value for key, value in self.params.items() if not key.startswith(UNSTAMPED)}
        method_files = module_files(params["code"].partition(":")[0]) if "code" in params else []
        built = [os.path.relpath(path, self.results) for path in self.built_inputs]
        given = [file_fingerprint(path) for path in self.given_inputs]
        return digest([params, built, given, code_hash([self.script, *method_files])])

    def is_finished(self) -> bool:
        return records.is_finished(self.results, self.name, self.stamp)

    def record_as_finished(self, outputs: list[Path]) -> None:
        """For `--touch`: take the outputs as they are, and keep what was measured when they were built."""
        if all(path.exists() for path in outputs):
            facts = {
                "stamp": self.stamp,
                "origins": records.input_origins(self.results, self.built_inputs),
                "outputs": records.output_sizes(self.results, outputs),
            }
            records.amend(self.results, self.name, facts)
