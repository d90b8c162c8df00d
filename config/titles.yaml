# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.

# A pretrained sentence encoder, by its name on the Hugging Face hub or its folder: see docs/titles.md.
# Unset: titles match by their words alone, and nothing is downloaded.
title_encoder: null
# The most distinct titles that the encoder reads, from the commonest down. (at least 1)
encoded_titles: 20000
