# Playlist embeddings and discovery. docs/discovery.md explains each method.
discover:
  seed: 0
  # Which to build, index and compare. The best on the validation playlists serves by default.
  embeddings: [contrastive, sif, seq2seq, seq2seq_bidirectional]
  filter:
    least_playlists: 3 # a track in fewer is rare
    shortest: 10
    longest: 5000
  # Shares of the filtered playlists that nothing trains on, and the most in each.
  held_out: {test: 0.2, validation: 0.1, most: 5000}
  word2vec:
    dimensions: 128 # also those of sif and contrastive
    skip_gram: true
    window: 40
    negatives: 3
    learning_rate: 0.04
    epochs: 12
    most_entries: 30000000 # over all epochs; a large corpus gets fewer epochs, but at least one
  genres:
    parents: null # your own copy of resources/genre_parents.csv
    clusters: 200
    coverage: 0.33 # a cluster is labelled only if over this share of its tracks' votes go to the nine parents,
    majority: 0.5 # and one parent has over this share of those
    agreement: 0.7 # a playlist takes the genre of over this share of its tracks
  # Every pair is tried on the validation playlists.
  sif:
    smoothing: [0.00003, 0.0001, 0.0003, 0.001, 0.01]
    components: [0, 1, 2, 4, 8]
  contrastive:
    epochs: 12
    most_playlists: 5000000 # over all epochs
    batch: 1024
    kept_share: 0.4 # of each part's tracks, drawn afresh each time
    temperature: 0.025
    smoothing: 0.003
    learning_rate: 0.06
    projection_rate: 0.0005
  seq2seq:
    device: cpu # or gpu, which asks Snakemake for one
    hidden: 128 # the embedding's dimensions, halved between the directions if there are two
    negatives: 256
    learning_rate: 0.01
    # Losses on the embedding alone. With both at 0, attention lets the decoder ignore it.
    content_weight: 2.0
    length_weight: 1.5
    epochs: 8
    check_steps: 1000 # the most steps between two checks of the held-out loss, each with a checkpoint
    patience: 3 # checks without a better loss before training stops
    # Playlists in a batch, and over all epochs; 0 is no limit.
    cpu: {batch: 32, most_playlists: 500000}
    gpu: {batch: 256, most_playlists: 0}
  index:
    trees: 40
    recall: 0.97 # the recall@10 against exact search that the search is widened to reach
  evaluation:
    neighbours: 100
    pool: 50000 # the most playlists among which neighbours are sought
  map_points: 3000
  examples: 8
