"""The whole config as typed settings. Each method keeps its own beside its code."""

from typing import Annotated, Any, Literal

from pydantic import Field

from segue.data.samples import REPORTED
from segue.embeddings.settings import Discover
from segue.evaluation.settings import Metrics, Samples
from segue.recommending.settings import Recommend
from segue.settings import Amount, BaseSettings, Count, Whole
from segue.sources.spotify.settings import Settings as Crawl
from segue.sources.tables.settings import ReadSettings
from segue.titles.settings import TitleSettings

Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", strict=True)]
Bounds = Annotated[list[Amount], Field(min_length=2, max_length=2)]


class Team(BaseSettings):
    name: Annotated[str, Field(pattern=r'^[^,"\r\n=+@-][^,"\r\n]*$')] = "segue"
    """No comma, quote or line break, and none of = + @ - at the start."""
    email: Annotated[str, Field(pattern=r'^[^,"\s@=+-][^,"\s@]*@[^,"\s@]+$')] = "team@example.org"
    """The team's address."""
    form: Literal["recsys2018", "aicrowd"] = "recsys2018"
    """The 2018 challenge's first line names the track, main or creative. AIcrowd's rerun wants it without."""


class OutsideSubmission(BaseSettings):
    sample: str = REPORTED
    file: str


class Report(BaseSettings):
    name: str | None = None
    """What the report calls the playlists. Unset: the name of their file."""
    description: str | None = None
    """A sentence or two on where they come from, for the top of the report."""


class Variant(BaseSettings, extra="allow"):
    method: str


class Search(BaseSettings):
    trials: Count = 25
    """Fits that each search tries."""
    seed: Whole = 0
    """Seeds the choice of trials."""
    methods: dict[str, Annotated[dict[str, Bounds], Field(min_length=1)]] = {}
    """Two bounds for each setting. This adds the method idf_knn_searched:
    {idf_knn: {neighbours: [100, 3000], smoothing: [0, 200]}}"""


class Cluster(BaseSettings):
    partition: str | None = None
    """The partition for all jobs."""
    account: str | None = None
    """The account that is charged."""
    gpu_partition: str | None = None
    """The partition for the jobs that ask for a GPU."""
    gpu_model: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.]+$")] | None = None
    """A type in the cluster's gres, such as a100. Snakemake's Slurm plugin takes no hyphen in it."""


class Demo(BaseSettings):
    playlists: Annotated[int, Field(ge=1, le=1_000_000)] = 4000
    """Playlists in the corpus."""
    challenge: Annotated[int, Field(ge=1, le=100_000)] = 300
    """Playlists in the challenge set, shared among its ten categories."""
    seed: Whole = 0
    """Seeds all of the data."""


class Config(ReadSettings, TitleSettings):
    playlists: str | None = None
    """The MPD's zip, a folder of slices, a table, a Parquet folder or a crawl. Unset: generated demo data."""
    challenge: str | None = None
    """The challenge set, as JSON or its zip. Without it, all but the submissions is built."""
    queries: str | None = None
    """A table of playlists for the target `recommend`. Unset: every playlist of the corpus."""
    tracks: str | None = None
    """An optional catalogue: a table of tracks, which can be recommended before any playlist holds them."""
    audio_features: str | None = None
    """An optional table of the tracks' audio features."""
    artist_genres: str | None = None
    """An optional table of the artists' genres."""
    results: str | None = None
    """The output folder. Unset: results/demo, or results/NAME after the playlists."""
    replace: bool = False
    """Allow a results folder that was built from other playlists to be rebuilt from these."""
    refresh: bool = False
    """Take newer playlists, under any name, and keep the results folder's trained weights and their settings."""
    rebuild: bool = False
    """Work from the corpus that the results folder holds, without the files that it was read from."""
    team: Team = Team()
    """The first line of a submission."""
    recommend: Recommend = Recommend()
    """The lists that the target `recommend` writes: see docs/nightly.md."""
    threads: Count = 16
    """The most threads that one job takes."""
    slices_per_batch: Count = 25
    """Slices that one ingestion job reads. It changes no result."""
    shards: Count = 1
    """Jobs that share one ranking, or one table of recommendations. It changes no result."""
    methods: dict[str, dict[str, Any]] = {}
    """The first paper's methods have what its team submitted; presets/paper.yaml has the equations as printed."""
    samples: Samples = Samples()
    """The local samples that methods are tuned and scored on."""
    metrics: Metrics = Metrics()
    """What is measured on them."""
    report: Report = Report()
    """How the report introduces the playlists."""
    outside: dict[Name, OutsideSubmission] = {}
    """Other systems' recommendations for the test sample, as a table or a submission, to score beside the methods:
    {mine: {file: mine.csv}}"""
    variants: dict[Name, Variant] = {}
    """More methods: a known one with other settings, or your own by its import path.
    {idf_knn_500: {method: idf_knn, neighbours: 500}, mine: {method: "mymodel:ALS"}}"""
    search: Search = Search()
    """The search for a method's settings on LARGE1."""
    cluster: Cluster = Cluster()
    """Where jobs go under --profile profiles/slurm. Unset: Slurm's default. None of these changes a result."""
    crawl_dir: Annotated[str, Field(min_length=1)] = "resources/crawl"
    """Where the crawled data is kept. No rule deletes it."""
    crawl: Crawl = Crawl()
    """The crawls: see docs/crawling.md. The app's credentials never go here, but in the environment
    variables SPOTIPY_CLIENT_ID and SPOTIPY_CLIENT_SECRET."""
    demo: Demo = Demo()
    """The synthetic data that is generated when `playlists` is unset."""
    discover: Discover = Discover()
    """Playlist embeddings and discovery. docs/discovery.md explains each method."""
