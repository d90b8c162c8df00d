"""Training NEURAL by a sampled softmax, with updates that touch only the vectors in a batch.

A step masks some playlists at random. The softmax runs over all tracks of these playlists and a uniform sample of
the others, each logit less the logarithm of the track's probability of being among them. So a step's cost does
not depend on the number of tracks.
"""

import logging
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

from segue.data.corpus import Corpus
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.data.vectors import blocks
from segue.devices import device_for, one_thread, product_type
from segue.models.adamw import AdamW
from segue.models.layers import Layer, converted, parameters
from segue.models.neural import SIZE_CLASSES, Encoder, Neural, averaging, last_seeds, size_classes
from segue.progress import progress

log = logging.getLogger(__name__)

# A step takes playlists with about so many entries in all, of each a sample of about so many at most.
ENTRIES_PER_STEP, ENTRIES_PER_PLAYLIST = 8192, 64
SAMPLED_TRACKS = 2048
# A small corpus still needs steps enough, and a large one must be seen more than once.
LEAST_STEPS_PER_EPOCH, LEAST_EPOCHS = 8, 2
# The shares of the masks that show a run of consecutive tracks, that show the title, and that then show nothing else.
ORDERED_SHARE, TITLED_SHARE, TITLE_ALONE_SHARE = 0.25, 0.7, 0.15
INITIAL_SPREAD = 0.05
# The encoder starts as three times the mean of the seeds, plus a little of the title.
INITIAL_GAINS, INITIAL_PROJECTION = (1, 0, 0.3), 3
ENCODER_RATE, ENCODER_DECAY, WARM_UP_STEPS = 0.001, 0.05, 30
BARRED_LOGIT = -1e4
ROWS_PER_BLOCK = 100_000
# torch compiles a product anew for each shape, so the softmax is padded to a multiple of so many tracks.
PADDING = 256


class Table:
    """Vectors under Adagrad with one accumulator a row. Weight decay shrinks `scale`, and so all rows at once.

    Each row of `bags` lists rows of the table, and stands for the sum of their vectors.
    """

    def __init__(self, used: Flags, dimensions: int, rng: np.random.Generator, device: torch.device) -> None:
        vectors = np.zeros((len(used), dimensions), np.float32)
        for rows in np.array_split(np.flatnonzero(used), len(used) // ROWS_PER_BLOCK + 1):
            vectors[rows] = rng.standard_normal((len(rows), dimensions), np.float32)
        self.vectors = torch.from_numpy(vectors).mul_(INITIAL_SPREAD).to(device)
        # A row that is not `used` has an infinite accumulator, so it stays at zero.
        self.squares = torch.from_numpy(np.where(used, 0, np.inf).astype(np.float32)).to(device)
        self.scale = 1.0

    def __getitem__(self, bags: Tensor) -> Tensor:
        return embedding_bag(bags, self.vectors, mode="sum").mul_(self.scale)

    def descend(self, bags: Tensor, gradients: Tensor, rate: float) -> None:
        rows, order = bags.ravel().sort(stable=True)
        distinct, counts = rows.unique_consecutive(return_counts=True)
        sums = embedding_bag(order // bags.shape[1], gradients, counts.cumsum(0) - counts, mode="sum")
        squares = self.squares.index_select(0, distinct) + torch.linalg.vector_norm(sums, dim=1) ** 2 / sums.shape[1]
        self.squares.index_copy_(0, distinct, squares)
        self.vectors.index_add_(0, distinct, sums.mul_((-rate / self.scale / (squares.sqrt() + 1e-9))[:, None]))


class Masked(NamedTuple):
    """One step's playlists. `seeds` and `hidden` hold places in `tracks`, over which the softmax runs."""

    tracks: Ints
    seeds: Rows
    hidden: Rows
    ordered: Flags
    words: Rows


class Training:
    def __init__(self, corpus: Corpus, titles: Rows, priors: Floats, settings: Neural.Settings) -> None:
        self.settings, self.rng = settings, np.random.default_rng(settings.seed)
        self.device = device_for(settings.device == "gpu", "the setting device of the neural network")
        self.sequences, self.titles, self.warm = corpus.sequences, titles, np.flatnonzero(corpus.track_counts)

        # One table holds the tracks, the artists and the albums. The first row of each of the last two is for none.
        rows: list[Ints] = [np.arange(len(priors))]
        used = corpus.track_counts > 0
        for groups in (corpus.track_artists + 1, corpus.track_albums + 1):
            if groups[self.warm].any():
                rows.append(len(used) + groups)
                played = np.isin(np.arange(groups.max() + 1), groups[self.warm][groups[self.warm] > 0])
                used = np.concatenate([used, played])
        self.bags, self.items = self.tensor(np.column_stack(rows)), self._table(used)
        self.words = self._table(titles.column_counts() > 0)
        self.encoder = converted(self._initial_encoder(), lambda values: self.tensor(values).requires_grad_())

        lengths = self.sequences.lengths
        self.playlists = np.flatnonzero(lengths > 1)
        self.kept_shares = np.minimum(1, ENTRIES_PER_PLAYLIST / np.maximum(lengths, 1)) * (lengths > 1)
        entries = self.sequences.matrix().T @ self.kept_shares
        self.steps_per_epoch = max(int(entries.sum() / ENTRIES_PER_STEP), LEAST_STEPS_PER_EPOCH)
        expected = entries / self.steps_per_epoch + SAMPLED_TRACKS / max(len(self.warm), 1)
        self.offsets = self.tensor((priors - np.log(-np.expm1(-expected))).astype(np.float32))

    @one_thread()
    def run(self) -> tuple[Floats, Floats, Encoder]:
        """The vectors of the tracks and of the words, and the encoder."""
        settings, count = self.settings, len(self.playlists)
        epochs = min(settings.epochs, max(LEAST_EPOCHS, round(settings.most_playlists / max(count, 1))))
        parts = min(self.steps_per_epoch, count)
        steps = [rows for _ in range(epochs * (count > 0)) for rows in np.array_split(self._shuffled(), parts)]
        log.info("the network takes %d steps, in %d epochs over %d playlists", len(steps), epochs, count)
        optimiser = AdamW(parameters(self.encoder), ENCODER_DECAY)
        for step, rows in enumerate(progress(steps, "network"), 1):
            done = step / len(steps)
            pace = min(step / WARM_UP_STEPS, 1 - done + 1 / len(steps))
            # The root offsets the growth of Adagrad's accumulators, so that the pace alone slows the steps.
            gradients = self._descend(self._masked(rows), settings.learning_rate * pace * done**0.5)
            optimiser.step(gradients, ENCODER_RATE * pace)
            for table in (self.words, self.items):
                table.scale *= np.exp(-2 * settings.decay * pace / len(steps))
        vectors = np.empty((self.sequences.width, settings.dimensions), np.float32)
        for block in blocks(len(vectors), ROWS_PER_BLOCK):
            vectors[block] = self.items[self.bags[self.tensor(block)]].cpu().numpy()
        words = (self.words.vectors * self.words.scale).cpu().numpy()
        return vectors, words, converted(self.encoder, lambda values: values.detach().cpu().numpy())

    def tensor(self, values: Any) -> Tensor:
        return torch.from_numpy(values).to(self.device)

    def _table(self, used: Flags) -> Table:
        return Table(used, self.settings.dimensions, self.rng, self.device)

    def _shuffled(self) -> Ints:
        return self.rng.permutation(self.playlists)

    def _initial_encoder(self) -> Encoder:
        size = self.settings.dimensions
        return Encoder(
            gains=np.tile(np.array(INITIAL_GAINS, np.float32), (SIZE_CLASSES, 1)),
            shifts=np.zeros((SIZE_CLASSES, size), np.float32),
            projection=Layer(INITIAL_PROJECTION * np.eye(size, dtype=np.float32), np.zeros(size, np.float32)),
            hidden=Layer.random(size, 2 * size, self.rng),
            output=Layer.random(2 * size, size, self.rng),
        )

    def _masked(self, rows: Ints) -> Masked:
        """Show a log-uniform number of each playlist's tracks: a run from a random place, or a random choice."""
        rng, lists = self.rng, self.sequences.take(rows)
        lists = lists.keep(rng.random(len(lists.ids)) < self.kept_shares[rows][lists.owners])
        lengths, owners, places = lists.lengths, lists.owners, lists.places
        ordered, titled, alone = rng.random((3, len(rows))) < [[ORDERED_SHARE], [TITLED_SHARE], [TITLE_ALONE_SHARE]]
        rotated = (places / lengths[owners] + rng.random(len(rows))[owners]) % 1
        order = np.argsort(owners + np.where(ordered[owners], rotated, rng.random(len(owners))))
        words = self.titles.take(rows)
        words = words.keep(titled[words.owners])
        shown = np.floor(lengths ** rng.random(len(rows))) * ~(alone & (words.lengths > 0))
        sampled = rng.choice(self.warm, SAMPLED_TRACKS)
        tracks, ids = np.unique(np.concatenate([lists.ids[order], sampled]), return_inverse=True)
        lists, is_seed = lists._replace(ids=ids[: len(order)], width=len(tracks)), places < shown[owners]
        return Masked(tracks, lists.keep(is_seed), lists.keep(~is_seed), ordered, words)

    def _descend(self, masked: Masked, rate: float) -> list[Tensor]:
        """One step for the vectors. Returns the encoder's gradients."""
        tracks, seeds, words = (
            self.tensor(ids.astype(np.int64)) for ids in (masked.tracks, masked.seeds.ids, masked.words.ids)
        )
        bags, word_bags = self.bags.index_select(0, tracks), words[:, None]
        vectors = self.items[bags]
        seed_vectors = vectors.index_select(0, seeds).requires_grad_()
        word_vectors = self.words[word_bags].requires_grad_()
        queries = self._query_vectors(masked, seed_vectors, word_vectors)
        query_gradients, gradients = self._softmax_gradients(masked, queries.detach(), vectors, self.offsets[tracks])
        inputs = [seed_vectors, word_vectors, *parameters(self.encoder)]
        by_seeds, by_words, *by_encoder = torch.autograd.grad((queries * query_gradients).sum(), inputs)
        gradients.index_add_(0, seeds, by_seeds)
        self.items.descend(bags, gradients, rate)
        self.words.descend(word_bags, by_words, rate)
        return by_encoder

    def _query_vectors(self, masked: Masked, seed_vectors: Tensor, word_vectors: Tensor) -> Tensor:
        def mean(rows: Rows, vectors: Tensor) -> Tensor:
            weighted, owners = vectors * self.tensor(rows.weights)[:, None], self.tensor(rows.owners.astype(np.int64))
            return vectors.new_zeros(rows.height, vectors.shape[1]).index_add(0, owners, weighted)

        means = [
            mean(averaging(masked.seeds), seed_vectors),
            mean(last_seeds(masked.seeds, masked.ordered), seed_vectors),
            mean(averaging(masked.words), word_vectors),
        ]
        sizes, dropout = self.tensor(size_classes(masked.seeds)), self.settings.dropout
        kept = (self.rng.random(means[0].shape, np.float32) >= dropout) / np.float32(1 - dropout)
        return self.encoder.encoded(self.encoder.mixed(means, sizes) * self.tensor(kept), sizes)

    def _softmax_gradients(
        self, masked: Masked, queries: Tensor, vectors: Tensor, offsets: Tensor
    ) -> tuple[Tensor, Tensor]:
        """By the query and track vectors, of each playlist's mean cross-entropy times the root of its hidden count.

        Written out, since autograd would make several more copies of the large table of logits.
        """
        seeds, hidden, kind = masked.seeds, averaging(masked.hidden), product_type(self.device)
        count, spare = len(vectors), -len(vectors) % PADDING
        vectors, offsets = pad(vectors.to(kind), (0, 0, 0, spare)), pad(offsets, (0, spare), value=BARRED_LOGIT)
        logits = torch.addmm(offsets.to(kind), queries.to(kind), vectors.T)
        logits[self.tensor(seeds.owners), self.tensor(seeds.ids)] = BARRED_LOGIT
        errors = logits.softmax(1)
        targets = self.tensor(hidden.owners), self.tensor(hidden.ids)
        errors.index_put_(targets, self.tensor(-hidden.weights).to(kind), accumulate=True)
        weights = self.tensor(np.sqrt(hidden.lengths, dtype=np.float32))[:, None]
        return (errors @ vectors).float() * weights, (errors.T @ (queries * weights).to(kind))[:count].float()
