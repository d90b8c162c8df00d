# The paths and wildcards that several stages share.

from segue.data.layout import Layout
from segue.data.samples import LOCAL, REPORTED, TRAINING, TUNING, corpus_of
from segue.pipeline.targets import NO_CHALLENGE

LAYOUT = Layout(RESULTS)
CORPUS = LAYOUT.corpus()
CORPUS_OF = corpus_of(PROTOCOL)
SAMPLES = list(TRAINING[PROTOCOL])
CORPORA = list(dict.fromkeys(CORPUS_OF.values()))
SHARDS = [f"{place + 1}-of-{CONFIG['shards']}" for place in range(CONFIG["shards"])]
MEANINGS = [LAYOUT.meanings] * bool(CONFIG["title_encoder"] or REFRESH.has_meanings)
# What `all` builds. Each stage adds its own.
EVERYTHING = []


wildcard_constraints:
    corpus="|".join(CORPORA),
    queries="|".join(CORPUS_OF),
    sample="|".join(SAMPLES),
    method="|".join(METHODS),
    shard=r"\d+-of-\d+",


def of_kind(*kinds):
    """A wildcard constraint for the methods of these kinds."""
    return "|".join(name for name, method in METHODS.items() if method.kind in kinds) or "(?!)"


def given(path):
    """An input that may be the user's file. The stamp watches those, so Snakemake need not."""
    if path is None:
        return []
    return path if INPUTS.kind == "demo" and Path(path).is_relative_to(RESULTS) else ancient(str(path))


def rankings(queries, method):
    return [LAYOUT.ranking(queries, method, shard) for shard in SHARDS]


def all_rankings(queries, methods):
    return [shard for method in methods for shard in rankings(queries, method)]


def stored_method(corpus, method):
    return LAYOUT.model(corpus, method) if METHODS[method].fitted else LAYOUT.hybrid(method)


def meanings():
    if not MEANINGS:
        with plain_errors():
            raise InputError("the target titles needs an encoder: add title_encoder=NAME to --config")
    return MEANINGS


def submissions(methods):
    if not INPUTS.challenge:
        with plain_errors():
            raise InputError(NO_CHALLENGE)
    return [LAYOUT.submission(method) for method in methods]
