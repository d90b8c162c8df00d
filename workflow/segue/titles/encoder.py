"""A pretrained sentence encoder, held as numbers and plain settings, so that loading it runs no code that it names."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from segue.data.rows import Floats, Ints
from segue.data.vectors import unit
from segue.errors import InputError
from segue.progress import progress

# The networks that are built from a stored encoder. All are text encoders that transformers itself implements.
ARCHITECTURES = ("bert", "distilbert", "mpnet", "roberta", "xlm-roberta")
MOST_TOKENS, BATCH = 32, 128
PROBES = ["road trip", "Lieder für den Sommer", "비 오는 날"]


class Dense(NamedTuple):
    weights: Floats
    bias: Floats
    tanh: bool


@dataclass(frozen=True)
class Encoder:
    """`tokenizer` has the bytes of its JSON. A text's vector pools those of its tokens, and passes through `dense`."""

    name: str
    architecture: str
    config: dict[str, Any]
    tokenizer: Ints
    weights: dict[str, Floats]
    first_token_alone: bool
    dense: list[Dense]

    @staticmethod
    def fetch(name: str | Path) -> Encoder:
        """From a folder, or else from the Hugging Face hub."""
        library, folder = extra("sentence_transformers"), Path(name).expanduser()
        if not folder.is_dir() and (isinstance(name, Path) or name.startswith((".", "/", "~"))):
            raise InputError(f"title_encoder: there is no folder {name}")
        try:
            model = library.SentenceTransformer(
                str(folder) if folder.is_dir() else name,
                device="cpu",
                trust_remote_code=False,
                model_kwargs={"use_safetensors": True, "attn_implementation": "eager", "dtype": "float32"},
            )
            encoder = _taken_from(model, str(name))
            same = np.allclose(encoder.encode(pl.Series(PROBES)), unit(model.encode(PROBES)), atol=1e-3)
        except Exception as error:  # The hub, the files and each library have errors of their own.
            raise InputError(f"title_encoder: {name} cannot be loaded: {' '.join(str(error).split())}") from None
        if not same:
            raise InputError(f"title_encoder: {name} has a prompt, a pooling or a layer that segue cannot reproduce")
        return encoder

    def encode(self, texts: pl.Series) -> Floats:
        """A unit vector for each text. Texts of like length share a batch, so that little is padded."""
        tokens = [each.ids for each in self._tokenizer.encode_batch(texts.to_list())]
        order = np.argsort(list(map(len, tokens)), kind="stable")
        batches = np.split(order, range(BATCH, len(order), BATCH))
        shown = progress(batches, "encoding titles" if len(batches) > 1 else None)
        vectors = np.concatenate([self._vectors([tokens[row] for row in rows]) for rows in shown])
        return unit(vectors[np.argsort(order)])

    def token_counts(self, texts: pl.Series) -> Ints:
        return np.array(list(map(len, self._tokenizer.encode_batch(texts.to_list(), add_special_tokens=False))))

    def _vectors(self, tokens: list[list[int]]) -> Floats:
        import torch

        lengths = np.array(list(map(len, tokens)))[:, None]
        held = np.arange(lengths.max()) < lengths
        ids = np.zeros(held.shape, np.int64)
        ids[held] = np.concatenate(tokens)
        with torch.inference_mode():
            states = self._network(torch.from_numpy(ids), torch.from_numpy(held.astype(np.int64)))[0].numpy()
        vectors = states[:, 0] if self.first_token_alone else states.mean(axis=1, where=held[:, :, None])
        for weights, bias, tanh in self.dense:
            vectors = vectors @ weights.T + bias
            vectors = np.tanh(vectors) if tanh else vectors
        return vectors

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = extra("tokenizers").Tokenizer.from_buffer(self.tokenizer.tobytes())
        tokenizer.no_padding()
        tokenizer.enable_truncation(MOST_TOKENS)
        return tokenizer

    @cached_property
    def _network(self) -> Any:
        import torch

        if self.architecture not in ARCHITECTURES:
            raise InputError(f"the title encoder is a {self.architecture}; segue runs {', '.join(ARCHITECTURES)}")
        transformers = extra("transformers")
        config = transformers.AutoConfig.for_model(self.architecture, **_sizes(self.architecture, self.config))
        with extra("transformers.initialization").no_init_weights():
            network = transformers.AutoModel.from_config(config, trust_remote_code=False, attn_implementation="eager")
        network.load_state_dict({name: torch.from_numpy(each) for name, each in self.weights.items()}, assign=True)
        return network.eval()


def _taken_from(model: Any, name: str) -> Encoder:
    network, pooling = model[0].auto_model, model[1].get_config_dict()
    return Encoder(
        name,
        network.config.model_type,
        _sizes(network.config.model_type, network.config.to_dict()),
        np.frombuffer(model.tokenizer.backend_tokenizer.to_str().encode(), np.uint8),
        {key: weights.numpy() for key, weights in network.state_dict().items()},
        pooling["pooling_mode"] == "cls",
        [_dense(layer) for layer in model if hasattr(layer, "linear")],
    )


def _dense(layer: Any) -> Dense:
    weights = {key: each.numpy() for key, each in layer.linear.state_dict().items()}
    bias = weights.get("bias", np.zeros(len(weights["weight"]), np.float32))
    return Dense(weights["weight"], bias, type(layer.activation_function).__name__ == "Tanh")


def _sizes(architecture: str, config: dict[str, Any]) -> dict[str, Any]:
    """The architecture's own settings. Those that all models share can name code, such as a kernel on the hub."""
    transformers = extra("transformers")
    own = transformers.AutoConfig.for_model(architecture).to_dict().keys() - transformers.PreTrainedConfig().to_dict()
    return {key: value for key, value in config.items() if key in own}


def extra(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise InputError("titles are matched by meaning only with segue's extra: pip install '.[titles]'") from None
