# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.

# Playlist embeddings and discovery. docs/discovery.md explains each method.
discover:
  # Seeds every step of discovery. (at least 0, at most 1,000,000,000)
  seed: 0
  # Which to build, index and compare. The best on the validation playlists serves by default.
  embeddings: [contrastive, sif, seq2seq, seq2seq_bidirectional]
  # Which tracks and playlists take part.
  filter:
    # A track in fewer playlists is rare. (at least 1)
    least_playlists: 3
    # The fewest tracks of a playlist that is kept. (at least 2)
    shortest: 10
    # The most tracks of a playlist that is kept. (at least 2, at most 10,000)
    longest: 5000
  # The filtered playlists that nothing trains on.
  held_out:
    # The share that the embeddings are compared on. (above 0, at most 0.4)
    test: 0.2
    # The share that choices are made on. (above 0, at most 0.4)
    validation: 0.1
    # The most playlists in each. (at least 1, at most 10,000)
    most: 5000
  # The track vectors.
  word2vec:
    # Also those of sif, and of contrastive apart from its traits. (at least 2)
    dimensions: 128
    # False trains a continuous bag of words.
    skip_gram: true
    # Tracks on each side that count as context. (at least 1)
    window: 40
    # Negative samples for each entry, which its whole context shares. (at least 1)
    negatives: 3
    # The first step size. (above 0, at most 1)
    learning_rate: 0.025
    # Passes over the playlists. (at least 1)
    epochs: 12
    # Entries over all epochs. A large corpus gets fewer epochs, but at least one, with longer steps. (at least 1)
    most_entries: 130000000
  # How artists' genres become labels of tracks and playlists.
  genres:
    # Your own copy of resources/genre_parents.csv.
    parents: null
    # Clusters of tracks. (at least 2, at most 10,000)
    clusters: 200
    # A cluster is labelled only if the artists of over this share of its tracks have any genre. (at least 0, below 1)
    coverage: 0.33
    # Over this share of those tracks must have the cluster's genre. (at least 0, below 1)
    majority: 0.5
    # A playlist takes the genre of over this share of its tracks. (at least 0, below 1)
    agreement: 0.7
  # The weighted mean of track vectors. Every pair of values is tried on the validation playlists.
  sif:
    # Values of a in a track's weight, a / (a + its frequency).
    smoothing: [3.0e-05, 0.0001, 0.0003, 0.001, 0.01]
    # Numbers of common components to remove.
    components: [0, 1, 2, 4, 8]
  # The embedding that learns to match two parts of a playlist.
  contrastive:
    # Passes over the playlists. (at least 1)
    epochs: 12
    # Playlists over all epochs. (at least 1)
    most_playlists: 5000000
    # Playlists in a batch, which are each other's negatives. (at least 2)
    batch: 1024
    # The share of each part's tracks that is kept, drawn afresh each time. (above 0, at most 1)
    kept_share: 0.4
    # Divides the cosines in the loss. (above 0, at most 1)
    temperature: 0.025
    # The a in a track's weight, as in sif. (above 0, at most 1)
    smoothing: 0.003
    # The step size of the vectors. (above 0, at most 1)
    learning_rate: 0.06
    # The step size of the projection. (above 0, at most 1)
    projection_rate: 0.0005
    # The weight of each trait (how known the tracks and artists are, how often artists repeat); the music has 1. (at
    # least 0)
    trait_weight: 0.06
  # The two autoencoders.
  seq2seq:
    # With gpu, the job asks Snakemake for one. (cpu or gpu)
    device: cpu
    # The embedding's dimensions, halved between the directions if there are two. (at least 2)
    hidden: 128
    # Tracks sampled for the softmax. (at least 1)
    negatives: 256
    # The step size. (above 0, at most 1)
    learning_rate: 0.01
    # The weight of a loss on the embedding alone, for the playlist's tracks. (at least 0)
    content_weight: 2.0
    # The same for its length. With both at 0, attention lets the decoder ignore the embedding. (at least 0)
    length_weight: 1.5
    # Passes over the playlists. (at least 1)
    epochs: 8
    # The most steps between two checks of the held-out loss, each with a checkpoint. (at least 1)
    check_steps: 1000
    # Checks without a better loss before training stops. (at least 1)
    patience: 3
    # The budget on a CPU.
    cpu:
      # Playlists in a batch. (at least 1)
      batch: 32
      # Playlists over all epochs; 0 is no limit. (at least 0)
      most_playlists: 500000
    # The budget on a GPU.
    gpu:
      # Playlists in a batch. (at least 1)
      batch: 256
      # Playlists over all epochs; 0 is no limit. (at least 0)
      most_playlists: 0
  # The approximate search.
  index:
    # Trees in the forest. (at least 1)
    trees: 40
    # The recall@10 against exact search that the search is widened to reach. (above 0, at most 1)
    recall: 0.97
  # The comparison of the embeddings.
  evaluation:
    # Neighbours of each test playlist that are judged. (at least 1)
    neighbours: 100
    # The most playlists among which neighbours are sought. (at least 2, at most 100,000)
    pool: 50000
  # Playlists on the report's map. (at least 10)
  map_points: 3000
  # Playlists whose neighbours the report shows. (at least 1)
  examples: 8
