# A ranker without networks, at a fraction of the cost: snakemake --configfile config/presets/quick.yaml
methods:
  main: &quick {networks: 0, neighbours: 800, candidates: 1200, queries: 12000, negatives: 64, units: 64, learning_rate: 0.01}
  creative: *quick
