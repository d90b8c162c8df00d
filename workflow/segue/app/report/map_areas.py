"""The areas of the playlists' map, each named by the titles that are commonest in it."""

import polars as pl
from sklearn.cluster import KMeans

AREAS, TITLES = 8, 3
FEWEST_POINTS = 10


def areas(points: pl.DataFrame) -> pl.DataFrame:
    """area (from 1, from the top down), x, y and title: a row for each of an area's few commonest titles."""
    titled = points.drop_nulls("title").with_columns(key=pl.col("title").str.strip_chars().str.to_lowercase())
    count = min(AREAS, max(1, titled.n_unique(["x", "y"]) // FEWEST_POINTS))
    if not len(titled):
        return pl.DataFrame()
    labels = KMeans(count, random_state=0).fit_predict(titled.select("x", "y").to_numpy())
    placed = titled.with_columns(label=labels).with_columns(
        distance=sum(((pl.col(axis) - pl.col(axis).mean()) ** 2).over("label") for axis in "xy"),
        x=pl.col("x").mean().over("label"),
        y=pl.col("y").mean().over("label"),
    )
    titles = placed.group_by("label", "key").agg(pl.col("x", "y", "title").first(), pl.len(), pl.col("distance").min())
    numbered = titles.with_columns(area=pl.struct(-pl.col("y"), "label").rank("dense"))
    best = numbered.sort("area", "len", "distance", "key", descending=[False, True, False, False])
    return best.group_by("area", maintain_order=True).head(TITLES).select("area", "x", "y", "title")
