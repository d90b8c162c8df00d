"""The signals. Each line below adds one, under the name of its module, which gives the formulas of its features."""

# ruff: noqa: F401
from segue.ranker.signal import Signal
from segue.ranker.signals.artist_genres import ArtistGenres
from segue.ranker.signals.audio_features import AudioFeatures
from segue.ranker.signals.dates import Dates
from segue.ranker.signals.feedback import Feedback
from segue.ranker.signals.habits import Habits
from segue.ranker.signals.named import Named
from segue.ranker.signals.neural import NeuralSignal
from segue.ranker.signals.new_releases import NewReleases
from segue.ranker.signals.overall import Overall
from segue.ranker.signals.own_album import OwnAlbum
from segue.ranker.signals.own_artist import OwnArtist
from segue.ranker.signals.pairs import Pairs
from segue.ranker.signals.popularity import Popularity
from segue.ranker.signals.proximity import Proximity
from segue.ranker.signals.query import Query
from segue.ranker.signals.recent import Recent
from segue.ranker.signals.title import Title
from segue.ranker.signals.tracks import Tracks

SIGNALS: dict[str, type[Signal]] = {
    kind.__module__.rpartition(".")[2]: kind
    for kind in list(globals().values())
    if isinstance(kind, type) and kind is not Signal
}
