"""The steps of a fit. `Ranker.fit` takes them in turn, and the workflow runs each as a job.

1. `fit_network`, twice: on the whole corpus, and without the playlists that the scorer will train on.
2. `learn`: the scorer's weights, from examples that the second network describes.
3. `Ranker.of`: the index of the whole corpus, with the first network.
"""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segue.data import store
from segue.data.corpus import Corpus
from segue.models.neural import Neural
from segue.ranker.examples import build_examples
from segue.ranker.features import Tables
from segue.ranker.plan import plan, too_few
from segue.ranker.scorer import Weights
from segue.ranker.settings import RankerSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Learnt:
    """The weights and how many queries they come from, or the reason why there are none."""

    weights: Weights | None
    queries: int
    reason: str | None = None


def fit_network(corpus: Corpus, settings: RankerSettings, withhold: bool) -> Neural | None:
    if "neural" not in settings.signals or (withhold and too_few(corpus, settings)):
        return None
    if withhold:
        corpus = corpus.without(plan(corpus, settings)["playlist"].to_numpy())
    return Neural.fit(corpus, settings.neural)


def learn(corpus: Corpus, settings: RankerSettings, withheld_network: Neural | None, tables: Tables) -> Learnt:
    if reason := too_few(corpus, settings):
        log.warning("%s, so it ranks by a fixed blend of neighbours, artists, albums and titles", reason)
        return Learnt(None, 0, reason)
    from segue.ranker.training import train  # Only fitting needs torch.

    examples = build_examples(corpus, plan(corpus, settings), settings, withheld_network, tables)
    return Learnt(train(examples, settings), len(examples))


def stored_inputs(network: Path | list[Path], tables: list[Path], corpus: Corpus) -> tuple[Neural | None, Tables]:
    """A job's network, if it has one, and its tables."""
    stored: Any = store.load(network, object, corpus.origin) if isinstance(network, Path) else None
    return stored, {file.stem: store.scan_table(file).collect() for file in tables}
