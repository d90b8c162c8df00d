# Defaults. Change them with --config key=value, or with --configfile and a file of your own.

# The MPD's zip, a folder of slices, a table or a crawl. Unset: generated demo data.
playlists: null
# The challenge set, as JSON or its zip. Without it, all but the submissions is built.
challenge: null
# Optional tables.
audio_features: null
artist_genres: null
# The output folder. Unset: results/demo, or results/NAME after the playlists.
results: null
# Allow a results folder that was built from other playlists to be rebuilt from these.
replace: false

team:
  name: segue
  email: team@example.org

# The most threads that one job takes.
threads: 16
# Slices that one ingestion job reads, and jobs that share one ranking. Neither changes a result.
slices_per_batch: 25
shards: 1

# What the first paper's team submitted; presets/paper.yaml has the equations as printed.
methods:
  s_knn:
    neighbours: 2000
    recent: 0 # the paper's m: only so many most recently edited playlists compete; 0 is all
    idf_offset: 1.0
  item_cf:
    neighbours: 100
    shrinkage: 20.0
    seed_exponent: 0.75
    scale_idf: true # min-max scale the seeds' weights
  idf_knn:
    neighbours: 1000
    recent: 0
    smoothing: 50.0
    cosine: false # false divides by the sum of the two norms, not their product
    tf_idf_votes: true # a neighbour votes with its own tf-idf of the track
  als_mf:
    factors: 300
    iterations: 10
    regularisation: 0.08
    rare_share: 0.2 # the rarest tracks, up to this share of entries, join for the later half of the iterations
    seed: 0
  bpr_mf:
    factors: 64
    iterations: 60
    learning_rate: 0.05
    regularisation: 0.001
    seed: 0
  weighted_tracks:
    weights: {idf_knn: 0.4, item_cf: 0.3, s_knn: 0.2, als_mf: 0.1}
  string_match:
    least_ratio: 0.0 # an unknown name takes the nearest known one whose ratio (0-100) is above this
  title_mf:
    factors: 128
    iterations: 10
    regularisation: 0.07
    rare_share: 0.2
    seed: 0
    binary: true # false takes counts as ratings
    artists: true # each artist is an extra playlist under the artist's name
    cosine: false # false finds similar names by the dot product, which prefers well-known ones
    neighbours: 20
    own_weight: 1.0 # how many more times the matched name's own counts are added
    least_ratio: 60.0
  weighted_titles:
    weights: {string_match: 0.5, title_mf: 0.5}
  switch:
    tracks: weighted_tracks
    titles: weighted_titles
    one_seed: 0.7 # the share of `tracks` when there is a title and one seed
  tuned: # weights for each number of seeds, searched on LARGE1
    parts: [idf_knn, item_cf, s_knn, als_mf, bpr_mf, string_match, title_mf]
    evaluations: 150 # for each number of seeds
    caution: 2.0 # how firmly a small sample is held to the weights that suit all numbers of seeds
  meta_rerank: # needs audio features; the best threshold on LARGE1 serves
    base: switch
    thresholds: [0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.3]
  main: # the learned ranker
    neighbours: 1200 # playlists that a query's candidates and features come from
    candidates: 2000
    queries: 40000 # to train on, if the corpus gives so many
    fewest_playlists: 300 # with fewer to train on, main is `tuned`
    units: 96
    epochs: 4
    learning_rate: 0.003
    weight_decay: 0.05
    artist_bonus: 0.075 # lifts the best track of each likely artist; 0 ranks by a track's own chance
    seed: 0
  creative:
    base: main
    thresholds: [0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.3]

samples:
  per_category: 1000 # in LARGE1 and in LARGE2; SMALL has a tenth
  largest_share: 0.05 # of the corpus, for each of the two
  most_followers: 9 # playlists with more are unlike users' queries, and only serve for training
  seed: 0

# Other systems' submissions for a local sample, to score beside the methods:
#   mine: {sample: large2, file: mine.csv.gz}
outside: {}

# More methods, each a known one with other settings:
#   idf_knn_500: {method: idf_knn, neighbours: 500}
variants: {}

# Settings to search on LARGE1, each between two bounds. This adds the method idf_knn_searched:
#   methods: {idf_knn: {neighbours: [100, 3000], smoothing: [0, 200]}}
search:
  trials: 25
  seed: 0
  methods: {}
