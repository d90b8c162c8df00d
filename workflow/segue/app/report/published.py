"""The figures that the two papers print."""

import polars as pl

from segue.data.samples import CHALLENGE
from segue.data.samples import SAMPLES as LOCAL_SAMPLES

SAMPLES = (CHALLENGE, *LOCAL_SAMPLES)
MPD = {"playlists": 1_000_000, "entries": 66_346_428}

# The first paper's Table 3, rounded as it is there.
TABLE_3 = {
    "playlists": ("1M", "990k", "990k", "99k"),
    "tracks": ("2.3M", "2.3M", "2.3M", "689k"),
    "artists": ("296k", "296k", "296k", "111k"),
    "entries": ("66.3M", "65.4M", "65.4M", "6.53M"),
    "mean_length": ("66.346", "66.017", "66.026", "65.946"),
    "test_playlists": ("10k", "10k", "10k", "1k"),
    "mean_test_length": ("98.016", "99.002", "98.017", "98.321"),
    "mean_hidden": ("69.916", "70.902", "69.917", "70.221"),
}

# Its Table 4: R-precision, NDCG and clicks. The paper swaps the last two for ALS-MF on LARGE1.
TABLE_4 = {
    "s_knn": ((0.199, 0.361, 2.340), (0.182, 0.367, 3.086), (0.181, 0.366, 3.032), (0.198, 0.398, 2.253)),
    "item_cf": ((0.202, 0.365, 2.393), (0.187, 0.374, 3.066), (0.185, 0.372, 3.055), (0.205, 0.379, 2.571)),
    "idf_knn": ((0.204, 0.368, 2.338), (0.188, 0.374, 3.067), (0.187, 0.374, 3.046), (0.208, 0.411, 2.302)),
    "als_mf": (None, (0.151, 0.300, 3.501), (0.150, 0.299, 3.539), (0.184, 0.375, 2.544)),
    "weighted_tracks": ((0.208, 0.373, 2.260), (0.192, 0.381, 2.959), (0.191, 0.380, 2.935), (0.209, 0.410, 2.265)),
    "string_match": (None, (0.096, 0.215, 6.925), (0.093, 0.207, 7.182), (0.097, 0.209, 6.828)),
    "title_mf": (None, (0.100, 0.223, 7.311), (0.097, 0.218, 7.514), (0.102, 0.223, 7.617)),
    "weighted_titles": (None, (0.100, 0.224, 7.021), (0.097, 0.218, 7.251), (0.101, 0.220, 7.012)),
    "switch": ((0.209, 0.375, 2.122), (0.201, 0.397, 1.726), (0.199, 0.395, 1.775), (0.214, 0.416, 1.915)),
    "meta_rerank": ((0.209, 0.375, 2.116), (0.201, 0.398, 1.724), (0.199, 0.395, 1.765), (0.214, 0.416, 1.910)),
}


def table_3() -> pl.DataFrame:
    return pl.DataFrame({"sample": SAMPLES, **TABLE_3}).unpivot(
        index="sample", variable_name="characteristic", value_name="published"
    )


def table_4() -> pl.DataFrame:
    rows = [
        (sample, method, *figures)
        for method, samples in TABLE_4.items()
        for sample, figures in zip(SAMPLES, samples, strict=True)
        if figures
    ]
    columns = ["sample", "method", "published_r_precision", "published_ndcg", "published_clicks"]
    return pl.DataFrame(rows, columns, orient="row")
