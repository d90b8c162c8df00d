"""The learned ranker: a scorer that orders each query's candidate tracks by what many signals say of them.

Ranking a batch of queries:

    seeds.py       the queries' tracks, artists and albums, weighted by their nearness to hidden positions
    search.py      the nearest playlists, and the tracks that they support
    signals/       one module a signal: the candidates that it offers, and its features by name
    batch.py       the chosen candidates, and where the neighbours hold them
    features.py    the steps from queries to a table of features
    scorer.py      the trained weights, from features to probabilities
    ranker.py      the method: `fit`, `rank` and `refreshed`
    reasons.py     the seed, artist or title that leads to a suggestion

Fitting:

    index.py       the statistics of one corpus that several signals share
    plan.py        which playlists become training queries, and how they are masked
    examples.py    their features, from an index that holds nothing of them
    training.py    the scorer's loss and its descent
    fitting.py     the three steps of a fit, which steps.py lays out for the workflow

`loops.py` has the compiled loops that signals share, and `settings.py` the settings.
"""
