"""The `discover` block of the config."""

from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from segue.settings import Amount, BaseSettings, Count, Positive, Rate, ShareBelowOne, Whole

EmbeddingName = Literal["contrastive", "sif", "seq2seq", "seq2seq_bidirectional"]
AtLeastTwo = Annotated[int, Field(ge=2)]
HeldShare = Annotated[float, Field(gt=0, le=0.4)]


class Filter(BaseSettings):
    least_playlists: Count = 3
    """A track in fewer playlists is rare."""
    shortest: AtLeastTwo = 10
    """The fewest tracks of a playlist that is kept."""
    longest: Annotated[int, Field(ge=2, le=10_000)] = 5000
    """The most tracks of a playlist that is kept."""


class HeldOut(BaseSettings):
    test: HeldShare = 0.2
    """The share that the embeddings are compared on."""
    validation: HeldShare = 0.1
    """The share that choices are made on."""
    most: Annotated[int, Field(ge=1, le=10_000)] = 5000
    """The most playlists in each."""


class Word2Vec(BaseSettings):
    dimensions: AtLeastTwo = 128
    """Also those of sif, and of contrastive apart from its traits."""
    skip_gram: bool = True
    """False trains a continuous bag of words."""
    window: Count = 40
    """Tracks on each side that count as context."""
    negatives: Count = 3
    """Negative samples for each entry, which its whole context shares."""
    learning_rate: Rate = 0.025
    """The first step size."""
    epochs: Count = 12
    """Passes over the playlists."""
    most_entries: Count = 130_000_000
    """Entries over all epochs. A large corpus gets fewer epochs, but at least one, with longer steps."""


class Genres(BaseSettings):
    parents: str | None = None
    """Your own copy of resources/genre_parents.csv."""
    clusters: Annotated[int, Field(ge=2, le=10_000)] = 200
    """Clusters of tracks."""
    coverage: ShareBelowOne = 0.33
    """A cluster is labelled only if the artists of over this share of its tracks have any genre."""
    majority: ShareBelowOne = 0.5
    """Over this share of those tracks must have the cluster's genre."""
    agreement: ShareBelowOne = 0.7
    """A playlist takes the genre of over this share of its tracks."""


class Sif(BaseSettings):
    smoothing: list[Positive] = Field(default=[0.00003, 0.0001, 0.0003, 0.001, 0.01], min_length=1)
    """Values of a in a track's weight, a / (a + its frequency)."""
    components: list[Whole] = Field(default=[0, 1, 2, 4, 8], min_length=1)
    """Numbers of common components to remove."""


class Contrastive(BaseSettings):
    epochs: Count = 12
    """Passes over the playlists."""
    most_playlists: Count = 5_000_000
    """Playlists over all epochs."""
    batch: AtLeastTwo = 1024
    """Playlists in a batch, which are each other's negatives."""
    kept_share: Rate = 0.4
    """The share of each part's tracks that is kept, drawn afresh each time."""
    temperature: Rate = 0.025
    """Divides the cosines in the loss."""
    smoothing: Rate = 0.003
    """The a in a track's weight, as in sif."""
    learning_rate: Rate = 0.06
    """The step size of the vectors."""
    projection_rate: Rate = 0.0005
    """The step size of the projection."""
    trait_weight: Amount = 0.06
    """The weight of each trait (how known the tracks and artists are, how often artists repeat); the music has 1."""


class Budget(BaseSettings):
    batch: Count
    """Playlists in a batch."""
    most_playlists: Whole
    """Playlists over all epochs; 0 is no limit."""


class Seq2Seq(BaseSettings):
    device: Literal["cpu", "gpu"] = "cpu"
    """With gpu, the job asks Snakemake for one."""
    hidden: Annotated[int, Field(ge=2, multiple_of=2)] = 128
    """The embedding's dimensions, halved between the directions if there are two."""
    negatives: Count = 256
    """Tracks sampled for the softmax."""
    learning_rate: Rate = 0.01
    """The step size."""
    content_weight: Amount = 2.0
    """The weight of a loss on the embedding alone, for the playlist's tracks."""
    length_weight: Amount = 1.5
    """The same for its length. With both at 0, attention lets the decoder ignore the embedding."""
    epochs: Count = 8
    """Passes over the playlists."""
    check_steps: Count = 1000
    """The most steps between two checks of the held-out loss, each with a checkpoint."""
    patience: Count = 3
    """Checks without a better loss before training stops."""
    cpu: Budget = Budget(batch=32, most_playlists=500_000)
    """The budget on a CPU."""
    gpu: Budget = Budget(batch=256, most_playlists=0)
    """The budget on a GPU."""


class Index(BaseSettings):
    trees: Count = 40
    """Trees in the forest."""
    recall: Rate = 0.97
    """The recall@10 against exact search that the search is widened to reach."""


class Evaluation(BaseSettings):
    neighbours: Count = 100
    """Neighbours of each test playlist that are judged."""
    pool: Annotated[int, Field(ge=2, le=100_000)] = 50_000
    """The most playlists among which neighbours are sought."""


def _each_once(names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        raise ValueError(f"{names} names an embedding twice")
    return names


class Discover(BaseSettings):
    seed: Annotated[int, Field(ge=0, le=1_000_000_000)] = 0
    """Seeds every step of discovery."""
    embeddings: Annotated[list[EmbeddingName], Field(min_length=1), AfterValidator(_each_once)] = list(
        get_args(EmbeddingName)
    )
    """Which to build, index and compare. The best on the validation playlists serves by default."""
    filter: Filter = Filter()
    """Which tracks and playlists take part."""
    held_out: HeldOut = HeldOut()
    """The filtered playlists that nothing trains on."""
    word2vec: Word2Vec = Word2Vec()
    """The track vectors."""
    genres: Genres = Genres()
    """How artists' genres become labels of tracks and playlists."""
    sif: Sif = Sif()
    """The weighted mean of track vectors. Every pair of values is tried on the validation playlists."""
    contrastive: Contrastive = Contrastive()
    """The embedding that learns to match two parts of a playlist."""
    seq2seq: Seq2Seq = Seq2Seq()
    """The two autoencoders."""
    index: Index = Index()
    """The approximate search."""
    evaluation: Evaluation = Evaluation()
    """The comparison of the embeddings."""
    map_points: Annotated[int, Field(ge=10)] = 3000
    """Playlists on the report's map."""
    examples: Count = 8
    """Playlists whose neighbours the report shows."""
