# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.

# The synthetic data that is generated when `playlists` is unset.
demo:
  # Playlists in the corpus. (at least 1, at most 1,000,000)
  playlists: 4000
  # Playlists in the challenge set, shared among its ten categories. (at least 1, at most 100,000)
  challenge: 300
  # Seeds all of the data. (at least 0)
  seed: 0
