"""The keys that make titles match by meaning. `segue.fit` takes them too."""

from segue.settings import BaseSettings, Count

ENCODED_TITLES = 20_000


class TitleSettings(BaseSettings):
    title_encoder: str | None = None
    """A pretrained sentence encoder, by its name on the Hugging Face hub or its folder: see docs/titles.md.
    Unset: titles match by their words alone, and nothing is downloaded."""
    encoded_titles: Count = ENCODED_TITLES
    """The most distinct titles that the encoder reads, from the commonest down."""
