import json
import zipfile

import pytest

from segue.data.corpus import TABLES, Corpus
from segue.data.parts import assemble
from segue.errors import InputError
from segue.sources import slices
from segue.sources.mpd import read_challenge, read_slices
from tests.support import corpus_of, random_playlists, uri, write_challenge, write_slice


def ingest(source, per_batch=25, order=1):
    return assemble(
        [read_slices(source, files[::order]) for files in slices.batches(source, per_batch).values()][::order]
    )


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.md", "not a slice")
        for file in files:
            archive.write(file, f"data/{file.name}")
            archive.writestr(f"__MACOSX/data/._{file.name}", "junk")
    return path


def test_a_slice_becomes_five_tables(tmp_path):
    path = write_slice(tmp_path, 0, [[13, 1, 13], [], [1]], ["🎸", "", "b"])
    document = json.loads(path.read_text())
    document["playlists"][0]["tracks"].insert(0, document["playlists"][0]["tracks"].pop(1))
    path.write_text(json.dumps(document), "utf-8-sig")
    ingest(tmp_path).save(tmp_path / "corpus")
    corpus = Corpus.load(tmp_path / "corpus")
    assert corpus.playlists.collect().rows() == [(0, "0", "🎸", 1, 0, 3), (1, "1", "", 1, 1, 0), (2, "2", "b", 1, 2, 1)]
    assert corpus.entries.collect().drop("added_at").rows() == [(0, 0, 1), (0, 1, 0), (0, 2, 1), (2, 0, 0)]
    assert corpus.tracks.collect().drop("own_id", "song").rows() == [
        (0, uri(1), "Track 1", 0, 0, 200_000, 2),
        (1, uri(13), "Track 13", 1, 1, 200_000, 1),
    ]
    assert corpus.artists.collect()["name"].to_list() == ["Artist 0", "Artist 1"]
    assert corpus.albums.collect()["name"].to_list() == ["Album 0", "Album 3"]


def test_ids_do_not_depend_on_packing_batches_or_order(tmp_path):
    files = [write_slice(tmp_path / "data", first, *random_playlists(first, 20, 300, 10)) for first in (2000, 10000, 0)]
    corpora = [
        ingest(tmp_path / "data"),
        ingest(tmp_path / "data", 1, -1),
        ingest(zipped(tmp_path / "mpd.zip", files), 5, -1),
    ]
    assert corpora[0].playlists.collect()["pid"].cast(int).is_sorted()
    for other in corpora[1:]:
        assert other.origin == corpora[0].origin
        assert all(getattr(other, table).collect().equals(getattr(corpora[0], table).collect()) for table in TABLES)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-40], "is cut short"),
        (lambda text: "", "is cut short"),
        (lambda text: '{"name": "a package"}', "is not an MPD slice: .*playlists"),
        (lambda text: text.replace('"track_uri"', '"id"'), "is not an MPD slice: .*track_uri"),
        (lambda text: text.replace('"pid"', '"num_samples": 1, "pid"'), "is a challenge set"),
    ],
)
def test_a_bad_slice_is_named_with_its_cause(tmp_path, damage, cause):
    path = write_slice(tmp_path, 0, [[1, 2]], ["a"])
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=f"{path} {cause}"):
        ingest(tmp_path)


def test_a_pid_that_occurs_twice_names_both_files(tmp_path):
    path = write_slice(tmp_path, 0, [[1, 2]], ["a"])
    (tmp_path / "mpd.slice.90000-90999.json").write_text(path.read_text())
    with pytest.raises(InputError, match=r"playlist 0 occurs more than once, in .*0-999.json and .*90000-90999.json"):
        ingest(tmp_path)


def test_damaged_oversized_and_empty_sources_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="holds no MPD slices"):
        ingest(tmp_path)
    archive = zipped(tmp_path / "mpd.zip", [write_slice(tmp_path, 0, *random_playlists(0, 50, 300, 10))])
    whole = archive.read_bytes()
    for content, cause in [
        (whole[:-100], "not a whole zip"),
        (whole[:900] + bytes(9) + whole[909:], "0-999.json cannot be read"),
    ]:
        archive.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            ingest(archive)
    monkeypatch.setattr(slices, "LARGEST_FILE", 1000)
    with pytest.raises(InputError, match="the limit for one JSON file is 1,000"):
        ingest(archive)


def test_a_broken_link_is_named_if_it_is_a_slice_and_ignored_if_not(tmp_path):
    folder = write_slice(tmp_path / "unpacked.zip", 0, [[1, 2]], ["a"]).parent
    (folder / "other.json").symlink_to("gone")
    assert ingest(folder).size == 1
    (folder / "mpd.slice.1000-1999.json").symlink_to("gone")
    with pytest.raises(InputError, match=r"1000-1999.json cannot be read: No such file"):
        ingest(folder)


def test_unknown_seeds_are_counted_and_skipped(tmp_path, caplog):
    path = write_challenge(tmp_path / "challenge_set.json", [[5, 99, 3], [98], []], ["a", None, " "])
    for source in (path, zipped(tmp_path / "challenge.zip", [path])):
        queries = read_challenge(source, corpus_of([[3, 5]]))
        assert queries.playlists.drop("pid").rows() == [("a", 23, 3, False), (None, 21, 1, False), (None, 20, 0, False)]
        assert (queries.seeds.ids.tolist(), queries.positions.tolist()) == ([1, 0], [0, 2])
    assert "2 of 4 seed tracks are not in the corpus and are skipped; 1 playlists have none left" in caplog.text


def test_a_slice_is_no_challenge_set(tmp_path):
    with pytest.raises(InputError, match="is not a challenge set"):
        read_challenge(write_slice(tmp_path, 0, [[1]], ["a"]), corpus_of([[1]]))
