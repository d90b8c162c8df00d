"""The end of a run: what it built, the headline result, and what to try next."""

import shlex
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from segue.data import served
from segue.data.samples import REPORTED, scored_samples
from segue.methods import Method
from segue.pipeline.inputs import Inputs

if TYPE_CHECKING:
    from segue.app.report.results import Results

# What lies under each name in a results folder, in the order in which it is listed.
CONTENTS = {
    "report.html": "the report: open it in a browser",
    "recommendations": "the tracks recommended for each playlist",
    "submissions": "recommendations for the challenge set",
    "evaluation": "scores on the playlists held out for testing",
    "models": "what the methods have learnt",
    "hybrids": "how methods are blended",
    "discovery": "playlist embeddings, for finding similar playlists",
}
VERDICTS = {"better": "beats", "worse": "falls behind"}


def summary(inputs: Inputs, config: dict[str, Any], methods: dict[str, Method], targets: Collection[Path]) -> str:
    """`targets` are the files that the run was asked for. Only their figures are sure to be up to date."""
    sections = {
        "Built": _aligned(_built(inputs.results, targets)),
        "Result": list(_result(inputs, config, methods, targets)),
        "Try next": _aligned(list(_next_steps(inputs))),
    }
    return "\n".join(f"\n{title}:\n  " + "\n  ".join(lines) for title, lines in sections.items() if lines)


def _built(results: Path, targets: Collection[Path]) -> list[tuple[str, str]]:
    groups = defaultdict(list)
    for target in sorted(targets):
        if target.is_relative_to(results):
            groups[target.relative_to(results).parts[0]].append(target)
    names = [name for name in CONTENTS if name in groups] + [name for name in groups if name not in CONTENTS]
    return [
        (str(groups[name][0] if len(groups[name]) == 1 else results / name), CONTENTS.get(name, "")) for name in names
    ]


def _result(
    inputs: Inputs, config: dict[str, Any], methods: dict[str, Method], targets: Collection[Path]
) -> Iterator[str]:
    folder = inputs.results
    tables = [f"{sample}/differences.csv" for sample in scored_samples(config["samples"]["protocol"])]
    evaluated = all(folder / "evaluation" / name in targets for name in [*tables, "ranker.json"])
    if not evaluated and folder / "report.html" not in targets:
        return
    # Imported here so that other runs do without polars.
    from segue.app.report.results import Results

    results = Results(folder, config, methods, {}, inputs.kind)
    yield from _headline(results)
    if not results.ranker["trained"]:
        yield f"The ranker was not trained, so main is a fixed blend: {results.ranker['reason']}"
    if results.origin.synthetic:
        yield "The data is made up, so this shows that segue works, and not how accurate it is."


def _headline(results: Results) -> Iterator[str]:
    from segue.app.report import accuracy, wording

    measure, strongest = results.metrics.measure, results.strongest
    lead = {"sample": REPORTED, "method": "main", "against": strongest, "category": "all", "metric": measure}
    if not strongest or not (rows := accuracy.comparisons(results).filter(**lead).to_dicts()):
        yield "There is none, because there is no playlist to test on. docs/evaluation.md says what a test needs."
        return
    row, label = rows[0], wording.label(measure)
    verdict = VERDICTS.get(row["verdict"], "cannot be told apart from")
    margin = f", by {abs(row['change']):.1%}" if row["verdict"] in VERDICTS and row["change"] else ""
    yield f"main, segue's own method, {verdict} the strongest baseline, {strongest}{margin}:"
    yield f"{label} {row['mean']:.4f} against {row['against_mean']:.4f} on {row['playlists']:,.0f} test playlists."
    yield f"{label} measures {wording.meaning(measure)}."


def _next_steps(inputs: Inputs) -> Iterator[tuple[str, str]]:
    if "main" in served.parts_of(served.open_served(inputs.results, "main").layout):
        results = f"--results {shlex.quote(str(inputs.results))}"
        playlist = '--title "road trip"' if inputs.titled else "FILE"
        yield f"segue continue {results} {playlist}", "continue a playlist"
        yield f"segue serve {results}", "do so on a page in your browser"
    if inputs.kind == "demo":
        yield "segue run --config playlists=FILE", "use your own table or the MPD (docs/data.md)"


def _aligned(rows: list[tuple[str, str]]) -> list[str]:
    width = max((len(first) for first, _ in rows), default=0)
    return [f"{first:{width}}  {second}".rstrip() for first, second in rows]
