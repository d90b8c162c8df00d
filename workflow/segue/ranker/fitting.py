"""The steps of a fit. `Ranker.fit` takes them in turn, and the workflow runs each as a job.

1. `fit_network`, for each network: on the corpus without that network's part of the training playlists.
2. `learn`: the scorer's weights, from examples that are each described by the network that has not seen them.
3. `Ranker.of`: the index of the whole corpus, with all the networks.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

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


def fit_network(corpus: Corpus, settings: RankerSettings, number: int) -> Neural | None:
    """None where the corpus is too small to train on."""
    if too_few(corpus, settings):
        return None
    withheld = plan(corpus, settings).filter(network=number)["playlist"].to_numpy()
    return Neural.fit(
        corpus.without(withheld), settings.neural.model_copy(update={"seed": settings.neural.seed + number})
    )


def learn(corpus: Corpus, settings: RankerSettings, networks: Sequence[Neural], tables: Tables) -> Learnt:
    if reason := too_few(corpus, settings):
        log.warning("%s, so it ranks by a fixed blend of neighbours, artists, albums and titles", reason)
        return Learnt(None, 0, reason)
    from segue.ranker.training import train  # Only fitting needs torch.

    examples = build_examples(corpus, plan(corpus, settings), settings, networks, tables)
    return Learnt(train(examples, settings), len(examples))


def stored_inputs(networks: list[Path], tables: list[Path], corpus: Corpus) -> tuple[list[Neural], Tables]:
    """A job's networks and tables."""
    stored = (store.load(folder, object, corpus.origin) for folder in networks)
    frames = {file.stem: store.scan_table(file).collect() for file in tables}
    return [network for network in stored if isinstance(network, Neural)], frames
