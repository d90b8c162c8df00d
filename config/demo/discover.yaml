# Smaller budgets for the demo.
discover:
  held_out: {most: 400}
  word2vec: {dimensions: 32, window: 10, epochs: 4, learning_rate: 0.04}
  genres: {clusters: 50}
  sif: {smoothing: [0.0001, 0.001], components: [0, 1]}
  contrastive: {epochs: 6, batch: 256}
  seq2seq: {hidden: 32, negatives: 64, epochs: 1}
  index: {trees: 10}
  evaluation: {neighbours: 20}
  map_points: 600
