# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.

# The MPD's zip, a folder of slices, a table, a Parquet folder or a crawl. Unset: generated demo data.
playlists: null
# The challenge set, as JSON or its zip. Without it, all but the submissions is built.
challenge: null
# A table of playlists for the target `recommend`. Unset: every playlist of the corpus.
queries: null
# An optional catalogue: a table of tracks, which can be recommended before any playlist holds them.
tracks: null
# An optional table of the tracks' audio features.
audio_features: null
# An optional table of the artists' genres.
artist_genres: null
# The output folder. Unset: results/demo, or results/NAME after the playlists.
results: null
# Allow a results folder that was built from other playlists to be rebuilt from these.
replace: false
# Take newer playlists, under any name, and keep the results folder's trained weights and their settings.
refresh: false
# Work from the corpus that the results folder holds, without the files that it was read from.
rebuild: false
# The first line of a submission.
team:
  # No comma, quote or line break, and none of = + @ - at the start.
  name: segue
  # The team's address.
  email: team@example.org
  # The 2018 challenge's first line names the track, main or creative. AIcrowd's rerun wants it without. (recsys2018
  # or aicrowd)
  form: recsys2018
# The lists that the target `recommend` writes: see docs/nightly.md.
recommend:
  # Tracks for each playlist. (at least 1)
  n: 50
  # A file of tracks that are never recommended: a table, or one id on each line.
  exclude: null
  # A file of the only tracks that may be recommended.
  only: null
  # The most tracks by one artist in a list. Unset: any number.
  max_per_artist: null
  # Allow other releases and versions of a song that the playlist or its list already has.
  other_versions: false
  # Hand titles to the method as they are spelled, as submissions do: see docs/titles.md.
  literal_titles: false
# The most threads that one job takes. (at least 1)
threads: 16
# Slices that one ingestion job reads. It changes no result. (at least 1)
slices_per_batch: 25
# Jobs that share one ranking, or one table of recommendations. It changes no result. (at least 1)
shards: 1
# The first paper's methods have what its team submitted; presets/paper.yaml has the equations as printed.
methods:
  popularity: {}
  s_knn:
    # The most similar playlists, which vote for their tracks. (at least 1)
    neighbours: 2000
    # The paper's m: only so many most recently edited playlists compete; 0 is all. (at least 0)
    recent: 0
    # Added to a track's idf before that multiplies its votes. (at least 0)
    idf_offset: 1.0
  item_cf:
    # The most similar tracks that each seed votes for. (at least 1)
    neighbours: 100
    # Added to both tracks' counts, which damps the similarity of rare ones. (at least 0)
    shrinkage: 20.0
    # The seed's share of the normalisation; 0.5 is the cosine. (at least 0, at most 1)
    seed_exponent: 0.75
    # Whether the seeds' weights are min-max scaled.
    scale_idf: true
  idf_knn:
    # The most similar playlists, which vote for their tracks. (at least 1)
    neighbours: 1000
    # The paper's m: only so many most recently edited playlists compete; 0 is all. (at least 0)
    recent: 0
    # Added to a playlist's length in its term frequency. (at least 0)
    smoothing: 50.0
    # False divides by the sum of the two norms, not their product.
    cosine: false
    # Whether a neighbour votes with its own tf-idf of the track.
    tf_idf_votes: true
  als_mf:
    # The dimensions of a track's vector. (at least 1)
    factors: 300
    # Rounds of alternating least squares. (at least 1)
    iterations: 10
    # The weight of the penalty on the factors' squares. (above 0)
    regularisation: 0.08
    # The rarest tracks, up to this share of entries, join for the later half of the iterations. (at least 0, below 1)
    rare_share: 0.2
    # Seeds the fit. (at least 0)
    seed: 0
  bpr_mf:
    # The dimensions of a track's vector. (at least 1)
    factors: 64
    # Passes over all entries. (at least 1)
    iterations: 60
    # The step size. (above 0)
    learning_rate: 0.05
    # The weight of the penalty on the factors' squares. (above 0)
    regularisation: 0.001
    # Seeds the fit. (at least 0)
    seed: 0
  rp3beta:
    # The most similar tracks that each seed votes for. (at least 1)
    neighbours: 1000
    # The exponent of each step's probability. (at least 0)
    alpha: 0.5
    # The exponent of the count that divides a track's score, which holds popular tracks back. (at least 0)
    beta: 0.15
  ials:
    # The dimensions of a track's vector. (at least 1)
    factors: 256
    # Rounds of alternating least squares. (at least 1)
    iterations: 6
    # A track that a playlist holds weighs so much more than one that it lacks, which weighs 1. (at least 0)
    confidence: 80.0
    # The weight of the penalty on the factors' squares. (above 0)
    regularisation: 200.0
    # So many of the most played tracks get a vector. (at least 1)
    most_tracks: 300000
    # All rounds but the last take a sample of so many playlists. (at least 1)
    most_playlists: 100000
    # Seeds the fit. (at least 0)
    seed: 0
  neural:
    # The length of each vector. (at least 1)
    dimensions: 128
    # Passes over the playlists. (at least 1)
    epochs: 24
    # Playlists seen over all epochs. A large corpus gets fewer epochs, but at least two. (at least 1)
    most_playlists: 700000
    # Adagrad's step size for the vectors. (above 0)
    learning_rate: 0.4
    # Over the whole training, weight decay shrinks a vector by exp(-decay). (at least 0)
    decay: 2.5
    # The share of a training query's dimensions that are set to 0. (at least 0, below 1)
    dropout: 0.2
    # So many of the most played tracks can be recommended. (at least 500)
    searched: 60000
    # Where it trains. With gpu, the workflow asks for one. (cpu or gpu)
    device: cpu
    # Seeds the fit. (at least 0)
    seed: 0
  weighted_tracks:
    # Each part's weight. A part of weight 0 is not fitted.
    weights: {idf_knn: 0.4, item_cf: 0.3, s_knn: 0.2, als_mf: 0.1}
  string_match:
    # An unknown name takes the nearest known one whose ratio is above this. (at least 0, at most 100)
    least_ratio: 0.0
  title_mf:
    # The dimensions of a name's vector. (at least 1)
    factors: 128
    # Rounds of alternating least squares. (at least 1)
    iterations: 10
    # The weight of the penalty on the factors' squares. (above 0)
    regularisation: 0.07
    # The rarest tracks, up to this share of the ratings, are left out of the fit. (at least 0, below 1)
    rare_share: 0.2
    # Seeds the fit. (at least 0)
    seed: 0
    # False takes counts as ratings.
    binary: true
    # Whether each artist is an extra playlist under the artist's name.
    artists: true
    # False finds similar names by the dot product, which prefers well-known ones.
    cosine: false
    # The names whose tracks are counted, the matched one included. (at least 1)
    neighbours: 20
    # How many more times the matched name's own counts are added. (at least 0)
    own_weight: 1.0
    # An unknown name takes the nearest known one whose ratio is above this. (at least 0, at most 100)
    least_ratio: 60.0
  weighted_titles:
    # Each part's weight. A part of weight 0 is not fitted.
    weights: {string_match: 0.5, title_mf: 0.5}
  switch:
    # The part that ranks by the seeds.
    tracks: weighted_tracks
    # The part that ranks by the title.
    titles: weighted_titles
    # The share of `tracks` when there is a title and one seed. (at least 0, at most 1)
    one_seed: 0.7
  tuned:
    # The methods whose weights are searched on LARGE1, for each number of seeds.
    parts: [idf_knn, item_cf, s_knn, als_mf, bpr_mf, rp3beta, ials, neural, string_match, title_mf]
    # Weightings tried for each number of seeds. (at least 1)
    evaluations: 150
    # How firmly a small sample is held to the weights that suit all numbers of seeds. (at least 0)
    caution: 2.0
  meta_rerank:
    # The method whose lists are re-ranked by audio features.
    base: switch
    # Limits on the spread of the seeds' features. The best on LARGE1 serves.
    thresholds: [0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.3]
  main:
    # What the ranker knows of a candidate. Each is a module of segue/ranker/signals.
    signals: [dates, feedback, habits, named, neural, new_releases, overall, own_album, own_artist, pairs, popularity, proximity, query, recent, title, tracks]
    # Further signals, each of which reads the table of its name. One whose table is not given is left out.
    outside_data: []
    # Playlists that a query's candidates and features come from. (at least 1)
    neighbours: 1200
    # Tracks that are scored for each query. (at least 500)
    candidates: 2000
    # Queries to train on, if the corpus gives so many. (at least 100)
    queries: 40000
    # Candidates that are sampled beside a training query's hidden tracks. The two together are at most 256. (at least
    # 16, at most 256)
    negatives: 256
    # With fewer playlists to train on, the candidates are ranked by a fixed blend. (at least 20)
    fewest_playlists: 300
    # Networks that the signal `neural` averages; 0 leaves it out. Each lacks a part of the training playlists. (at
    # least 0)
    networks: 2
    # Playlists with more followers are unlike users' own, and count for less. Unset: samples.most_followers.
    most_followers: null
    # The width of the scorer. (at least 2)
    units: 96
    # Passes over the training queries. (at least 1)
    epochs: 6
    # The largest step size. (above 0)
    learning_rate: 0.005
    # AdamW's weight decay. (at least 0)
    weight_decay: 0.05
    # Lifts the best track of each likely artist; 0 ranks by a track's own probability. (at least 0)
    artist_bonus: 0.075
    # Lifts a track that no playlist holds yet, by at most this share of the best track's probability. (at least 0)
    new_release_bonus: 0.08
    # Seeds the fit. (at least 0)
    seed: 0
    # Each network of the signal `neural`, with the settings of that method.
    neural:
      # The length of each vector. (at least 1)
      dimensions: 128
      # Passes over the playlists. (at least 1)
      epochs: 24
      # Playlists seen over all epochs. A large corpus gets fewer epochs, but at least two. (at least 1)
      most_playlists: 700000
      # Adagrad's step size for the vectors. (above 0)
      learning_rate: 0.4
      # Over the whole training, weight decay shrinks a vector by exp(-decay). (at least 0)
      decay: 2.5
      # The share of a training query's dimensions that are set to 0. (at least 0, below 1)
      dropout: 0.2
      # So many of the most played tracks can be recommended. (at least 500)
      searched: 60000
      # Where it trains. With gpu, the workflow asks for one. (cpu or gpu)
      device: cpu
      # Seeds the fit. (at least 0)
      seed: 0
  creative:
    # What the ranker knows of a candidate. Each is a module of segue/ranker/signals.
    signals: [dates, feedback, habits, named, neural, new_releases, overall, own_album, own_artist, pairs, popularity, proximity, query, recent, title, tracks]
    # Further signals, each of which reads the table of its name. One whose table is not given is left out.
    outside_data: [audio_features, artist_genres]
    # Playlists that a query's candidates and features come from. (at least 1)
    neighbours: 1200
    # Tracks that are scored for each query. (at least 500)
    candidates: 2000
    # Queries to train on, if the corpus gives so many. (at least 100)
    queries: 40000
    # Candidates that are sampled beside a training query's hidden tracks. The two together are at most 256. (at least
    # 16, at most 256)
    negatives: 256
    # With fewer playlists to train on, the candidates are ranked by a fixed blend. (at least 20)
    fewest_playlists: 300
    # Networks that the signal `neural` averages; 0 leaves it out. Each lacks a part of the training playlists. (at
    # least 0)
    networks: 2
    # Playlists with more followers are unlike users' own, and count for less. Unset: samples.most_followers.
    most_followers: null
    # The width of the scorer. (at least 2)
    units: 96
    # Passes over the training queries. (at least 1)
    epochs: 6
    # The largest step size. (above 0)
    learning_rate: 0.005
    # AdamW's weight decay. (at least 0)
    weight_decay: 0.05
    # Lifts the best track of each likely artist; 0 ranks by a track's own probability. (at least 0)
    artist_bonus: 0.075
    # Lifts a track that no playlist holds yet, by at most this share of the best track's probability. (at least 0)
    new_release_bonus: 0.08
    # Seeds the fit. (at least 0)
    seed: 0
    # Each network of the signal `neural`, with the settings of that method.
    neural:
      # The length of each vector. (at least 1)
      dimensions: 128
      # Passes over the playlists. (at least 1)
      epochs: 24
      # Playlists seen over all epochs. A large corpus gets fewer epochs, but at least two. (at least 1)
      most_playlists: 700000
      # Adagrad's step size for the vectors. (above 0)
      learning_rate: 0.4
      # Over the whole training, weight decay shrinks a vector by exp(-decay). (at least 0)
      decay: 2.5
      # The share of a training query's dimensions that are set to 0. (at least 0, below 1)
      dropout: 0.2
      # So many of the most played tracks can be recommended. (at least 500)
      searched: 60000
      # Where it trains. With gpu, the workflow asks for one. (cpu or gpu)
      device: cpu
      # Seeds the fit. (at least 0)
      seed: 0
# The local samples that methods are tuned and scored on.
samples:
  # What is hidden: parts of playlists as in the RecSys Challenge, each test playlist's last tracks, all that was
  # added from a date on, or your own answers. See docs/evaluation.md. (challenge or last or time or own)
  protocol: challenge
  # Under `last`: the tracks hidden at a playlist's end, up to half of it. (at least 1)
  last_tracks: 5
  # Under `time`: the first day or moment of the test, such as 2024-03-01, in UTC unless it names a zone.
  # Unset: the newest tenth of the entries is the test.
  date: null
  # A table of your own partial playlists to test on. With `answers`, it chooses the protocol `own`.
  queries: null
  # A table of the tracks that are right for each of those playlists.
  answers: null
  # Playlists of each of the challenge's ten categories in LARGE1 and in LARGE2. SMALL has a tenth.
  # The other protocols draw up to ten times this number. (at least 1)
  per_category: 1000
  # The most of the corpus that each of the two may take out of training. (above 0, at most 0.25)
  largest_share: 0.05
  # Playlists with more followers are unlike users' queries, and only serve for training. (at least 0)
  most_followers: 9
  # Seeds the draw and the masks. (at least 0)
  seed: 0
# What is measured on them.
metrics:
  # Recall, precision, NDCG, MAP, MRR and hit rate are measured on so many of each list's first tracks.
  cutoffs: [10, 20]
  # What tuning seeks and the report's headline shows: ndcg (of all 500 tracks), r_precision, clicks, or one of
  # recall, precision, ndcg, map, mrr and hit_rate with a cut-off, such as recall@20.
  measure: ndcg
# How the report introduces the playlists.
report:
  # What the report calls the playlists. Unset: the name of their file.
  name: null
  # A sentence or two on where they come from, for the top of the report.
  description: null
# Other systems' recommendations for the test sample, as a table or a submission, to score beside the methods:
# {mine: {file: mine.csv}}
outside: {}
# More methods: a known one with other settings, or your own by its import path.
# {idf_knn_500: {method: idf_knn, neighbours: 500}, mine: {method: "mymodel:ALS"}}
variants: {}
# The search for a method's settings on LARGE1.
search:
  # Fits that each search tries. (at least 1)
  trials: 25
  # Seeds the choice of trials. (at least 0)
  seed: 0
  # Two bounds for each setting. This adds the method idf_knn_searched:
  # {idf_knn: {neighbours: [100, 3000], smoothing: [0, 200]}}
  methods: {}
