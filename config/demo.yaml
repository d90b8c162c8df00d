# The synthetic data that is generated when `playlists` is unset.
demo:
  playlists: 4000 # up to 1,000,000
  challenge: 300 # playlists in the challenge set, shared among its ten categories
  seed: 0
