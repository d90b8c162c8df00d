# Smaller budgets, which apply whenever `playlists` is unset, so that the demo ends in minutes.
methods:
  als_mf: {factors: 64}
  title_mf: {factors: 32}
