"""The targets that the command line names."""

from collections.abc import Collection, Mapping
from pathlib import Path

from segue.errors import InputError
from segue.pipeline.internals import named_targets
from segue.pipeline.wants import how_to_supply

NO_CHALLENGE = "a submission needs a challenge set: add challenge=FILE to --config"
WITH_EVERY_METHOD = {"all", "evaluate", "submit"}


def missed(lacking: Mapping[str, str]) -> dict[str, str]:
    """The left-out methods that are worth a warning. Most methods are the worse without titles, so that always is."""
    wants_all = not named_targets() or not named_targets().isdisjoint(WITH_EVERY_METHOD)
    return {name: lacked for name, lacked in lacking.items() if wants_all or lacked == "titles"}


def check_targets(
    results: Path, methods: Collection[str], lacking: Mapping[str, str], has_challenge: bool, protocol: str
) -> None:
    """Snakemake takes an existing file that no rule matches as up to date, so refuse such a target."""
    for target in map(Path, named_targets()):
        inside = target.resolve().is_relative_to(results.resolve())
        if inside:
            proper = results / target.resolve().relative_to(results.resolve())
            if target != proper and len(target.parts) > 1:
                raise InputError(f"spell the target {target} as {proper}, to match results={results}")
        if target.parent.name != "submissions":
            continue
        if not inside:
            raise InputError(f"the target {target} is not under results={results}")
        method = target.name.removesuffix(".csv.gz")
        if method not in methods:
            why = f"the methods are {', '.join(methods)}"
            if method in lacking:
                why = f"it needs {lacking[method]}. {how_to_supply(lacking[method], protocol)}"
            raise InputError(f"there is no submission for {method}: {why}")
        if not has_challenge:
            raise InputError(NO_CHALLENGE)
