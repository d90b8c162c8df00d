"""A sentence encoder in a folder, which knows a few words and their translations."""

import numpy as np

MEANINGS = [
    ["christmas", "Weihnachten", "navidad", "크리스마스"],
    ["summer", "sommer", "verano"],
    ["party", "fiesta"],
    *([word] for word in ["yacht", "rock", "road", "trip", "chill", "sad", "songs", "lullaby", "country", "80s"]),
]


def write_encoder(folder, *last_layers, architecture="bert"):
    """Words of one meaning share a vector. "Weihnachten" is known only so, and an unknown word means all at once."""
    import torch
    from sentence_transformers import SentenceTransformer
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

    torch.manual_seed(0)
    axes = np.eye(32, dtype=np.float32)[: len(MEANINGS)]
    words = {"[UNK]": axes.sum(axis=0), "[PAD]": axes.sum(axis=0)}
    for axis, spellings in zip(axes, MEANINGS, strict=True):
        words |= {form: axis + axes.sum(axis=0) / 2 for word in spellings for form in (word, word.capitalize())}
    tokenizer = Tokenizer(models.WordLevel({word: place for place, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    network = AutoModel.from_config(AutoConfig.for_model(architecture, vocab_size=len(words), **sizes))
    network.embeddings.word_embeddings.weight.data = torch.tensor(np.array(list(words.values())))
    network.save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="[UNK]", pad_token="[PAD]").save_pretrained(folder)
    model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
    model.extend(last_layers)
    model.save(str(folder), create_model_card=False)
    return folder
