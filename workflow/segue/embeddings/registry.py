"""The embeddings by name, with their settings. Their modules are imported only by the jobs that use them."""

from typing import Any, NamedTuple


class Declared(NamedTuple):
    code: str
    settings: dict[str, Any]


def declared_embeddings(config: dict[str, Any]) -> dict[str, Declared]:
    """The embeddings that the config's `discover` block asks for."""
    network = {key: value for key, value in config["seq2seq"].items() if key not in ("device", "cpu", "gpu")}
    device = config["seq2seq"]["device"]
    network |= config["seq2seq"][device] | {"gpu": device == "gpu"}
    known = {
        "contrastive": Declared("segue.embeddings.contrastive:Contrastive", config["contrastive"]),
        "sif": Declared("segue.embeddings.sif:Sif", config["sif"]),
        "seq2seq": Declared("segue.embeddings.seq2seq:Seq2Seq", network | {"bidirectional": False}),
        "seq2seq_bidirectional": Declared("segue.embeddings.seq2seq:Seq2Seq", network | {"bidirectional": True}),
    }
    return {name: known[name] for name in config["embeddings"]}
