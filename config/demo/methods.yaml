# Smaller budgets, which apply whenever `playlists` is unset, so that the demo ends in minutes.
methods:
  als_mf: {factors: 64}
  ials: {factors: 64}
  title_mf: {factors: 32}
  bpr_mf: {iterations: 15}
  neural: &network {dimensions: 32, epochs: 6}
  main: &ranker {neighbours: 400, candidates: 1000, queries: 1500, networks: 1, neural: *network}
  creative: *ranker
