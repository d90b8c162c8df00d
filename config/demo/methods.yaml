# Smaller budgets, which apply whenever `playlists` is unset, so that the demo ends in minutes.
methods:
  als_mf: {factors: 32}
  ials: {factors: 32}
  title_mf: {factors: 32}
  bpr_mf: {iterations: 15}
  neural: &network {dimensions: 32, epochs: 3}
  main: &ranker {neighbours: 300, candidates: 700, queries: 1000, networks: 1, neural: *network}
  creative: *ranker
