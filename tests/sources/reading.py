"""Reading a table written out in a test, and looking at what came of it."""

from segue.data.parts import assemble
from segue.sources.tables.playlists import read_playlists
from segue.sources.tables.settings import ReadSettings


def corpus_from(source, **settings):
    return assemble([read_playlists(source, ReadSettings(**settings))])


def written(folder, content, name="t.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def lists(corpus, fact="uri"):
    """Each playlist's tracks under its id."""
    tracks = corpus.describe_tracks(corpus.sequences.ids)[fact].to_list()
    starts = corpus.sequences.starts
    return {pid: tracks[starts[row] : starts[row + 1]] for row, pid in enumerate(corpus.playlists.collect()["pid"])}
