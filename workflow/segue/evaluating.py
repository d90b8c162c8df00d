"""`segue.evaluate`: comparing methods on a table of playlists, without the workflow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from segue.answering import answer, combined
from segue.contract import fit_model, make_hybrid
from segue.data.corpus import Corpus
from segue.data.ranking import DEPTH, Ranking
from segue.data.samples import LOCAL, REPORTED, TRAINING, TUNING
from segue.errors import InputError
from segue.evaluation.outside import read_outside
from segue.evaluation.protocols.own import read_own
from segue.evaluation.protocols.split import Sample, Split
from segue.evaluation.protocols.splitting import WHY_EMPTY, split
from segue.evaluation.sample_tables import own_ids, query_table, training_table
from segue.evaluation.settings import Metrics, Samples
from segue.evaluation.tables import score_sample
from segue.hybrids.tuning import tune
from segue.methods import REGISTRY, Method, available, declared
from segue.models.popularity import Popularity
from segue.progress import progress
from segue.settings import checked
from segue.sources.reading import read_corpus
from segue.sources.tables.settings import ReadSettings

USUAL_METHODS = ("main", "idf_knn", "popularity")


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The tables that the workflow writes for its test sample. docs/evaluation.md describes them."""

    methods: pl.DataFrame
    means: pl.DataFrame
    differences: pl.DataFrame
    scores: pl.DataFrame
    measure: str
    corpus: Corpus
    sample: Sample

    def __repr__(self) -> str:
        shown = self.methods.select("method", self.measure, "unknown_share")
        return f"<segue evaluation on {len(self.sample.queries):,} playlists>\n{shown}"

    @property
    def training(self) -> pl.DataFrame:
        """What the methods learnt from, for another system to learn from too."""
        return training_table(self.corpus)

    @property
    def queries(self) -> pl.DataFrame:
        """What they were shown of the test playlists."""
        return query_table(*self.sample, self.corpus)


def evaluate(
    playlists: Any,
    methods: Sequence[str] | Mapping[str, Any] | str = USUAL_METHODS,
    *,
    settings: Mapping[str, Any] | None = None,
    outside: Mapping[str, Any] | None = None,
    queries: Any = None,
    answers: Any = None,
    **options: Any,
) -> Evaluation:
    """Fit methods to a part of the playlists, and score them on the rest.

    `methods` are names or import paths; as a dict, it gives each a name of yours and may give it settings, as the
    config's `variants` do. `settings` is the config's block `methods`. `outside` holds other systems'
    recommendations by name, as frames or files. `queries` and `answers` are a test of your own. `options` are the
    keys of the config's `samples` and `metrics`, such as `protocol` and `measure`, and the table reader's.
    """
    reading, measures = (
        {key: options.pop(key) for key in kind.model_fields if key in options} for kind in (ReadSettings, Metrics)
    )
    tables = {"queries": queries, "answers": answers}
    samples = checked(Samples, options | {key: "a table" for key, table in tables.items() if table is not None})
    metrics, read, outside = checked(Metrics, measures), ReadSettings.of(reading), outside or {}
    names, known = _named(methods, settings or {}, samples)
    if taken := set(names) & set(outside):
        raise InputError(f"{min(taken)} names both a method and an outside table")
    if not names and not outside:
        raise InputError("name at least one method")
    _usable(names, known, {"titles"})

    corpus = read_corpus(playlists, **reading)
    usable = _usable(names, known, {"titles"} if corpus.titles.count() else set())
    made = split(corpus, samples, own=None if queries is None else read_own(queries, answers, read))
    test, training = made.samples[REPORTED], made.corpora[LOCAL]
    if not len(test.queries):
        raise InputError(f"there is no playlist to test on. {WHY_EMPTY[samples.protocol]}")
    theirs = {name: read_outside(table, *test, training, read) for name, table in outside.items()}
    ours = rankings(names, usable, made, samples.protocol, metrics.measure)

    scored = score_sample(ours | theirs, *test, training, metrics.every_cutoff)
    ids = test.queries.playlists.select("pid", playlist_id=own_ids(test.answers, training))
    scores = scored["scores"].join(ids, "pid", maintain_order="left")
    scored["scores"] = scores.select("method", "playlist_id", pl.exclude("method", "playlist_id", "pid"))
    scored["methods"] = scored["methods"].sort(
        metrics.measure, descending=metrics.higher_is_better, maintain_order=True
    )
    return Evaluation(**scored, measure=metrics.measure, corpus=training, sample=test)


def rankings(
    names: Sequence[str], methods: Mapping[str, Method], made: Split, protocol: str, measure: str
) -> dict[str, Ranking]:
    """The lists of these methods for the test sample. A part is fitted once, however many hybrids use it."""

    @cache
    def model(name: str, corpus: str) -> Any:
        return fit_model(methods[name].code, made.corpora[corpus], methods[name].settings)

    @cache
    def ranking(name: str, sample: str) -> Ranking:
        method, queries, corpus = methods[name], made.samples[sample].queries, TRAINING[protocol][sample]
        if method.fitted:
            return answer(model(name, corpus), queries, DEPTH, Popularity.fit(made.corpora[corpus]))
        hybrid = tuned(method) if method.kind == "tuned" else make_hybrid(method.code, method.settings)
        return combined(hybrid, queries, {part: ranking(part, sample) for part in method.parts})

    def tuned(method: Method) -> Any:
        queries, answers = made.samples[TUNING]
        parts = {part: ranking(part, TUNING) for part in method.parts}
        by_title = np.array([methods[part].needs == "titles" for part in parts])
        effort = (method.settings["evaluations"], method.settings["caution"])
        return tune(queries, answers.hidden, parts, by_title, *effort, measure)[0]

    return {name: ranking(name, REPORTED) for name in progress(names, "evaluating")}


def _named(
    methods: Sequence[str] | Mapping[str, Any] | str, settings: Mapping[str, Any], samples: Samples
) -> tuple[list[str], dict[str, Method]]:
    """The names to compare, and every method that they may need."""
    if not isinstance(methods, Mapping):
        methods = {name: name for name in ([methods] if isinstance(methods, str) else methods)}
    variants = {}
    for name, given in methods.items():
        variant = dict(given) if isinstance(given, Mapping) else {"method": given}
        if not isinstance(base := variant.setdefault("method", name), str):
            raise InputError(f'name each method, as in "idf_knn" or "mymodel:ALS"; {base!r} is no name')
        if name in REGISTRY and base != name:
            raise InputError(f"the name {name} is taken by one of segue's methods")
        variants[name] = variant
    config = {"methods": settings, "variants": variants, "search": {"methods": {}}, "samples": dict(samples)}
    return list(methods), declared(config)


def _usable(names: Sequence[str], methods: dict[str, Method], inputs_have: set[str]) -> dict[str, Method]:
    usable, lacking = available(methods, inputs_have)
    for name in names:
        if name in lacking:
            only = "which the playlists lack" if lacking[name] == "titles" else "which only the workflow evaluates"
            raise InputError(f"{name} needs {lacking[name]}, {only}")
    return usable
