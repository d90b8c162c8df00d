import gzip

import numpy as np
import pytest

from segue.data.ranking import Ranking
from segue.errors import InputError
from segue.evaluation.outside import read_submission
from segue.evaluation.submission import write_submission
from segue.models.popularity import Popularity
from tests.support import corpus_of, queries_of, uri

CORPUS = corpus_of([list(range(600))])
QUERIES = queries_of(CORPUS, [[0], [1, 2]])
TRACKS = np.array([range(3, 503), range(599, 99, -1)], np.int32)
LINES = ["team_info,us,main,a@b.org", *(",".join([str(pid), *map(uri, row)]) for pid, row in enumerate(TRACKS))]


def write(path, tracks, queries=QUERIES, corpus=CORPUS):
    write_submission(path, Ranking(tracks, tracks), queries, corpus, "us", "main", "a@b.org")


def test_the_file_is_in_the_challenges_format(tmp_path):
    write(tmp_path / "s.csv.gz", TRACKS)
    assert gzip.decompress((tmp_path / "s.csv.gz").read_bytes()).decode().splitlines() == LINES
    assert np.array_equal(read_submission(tmp_path / "s.csv.gz", QUERIES, CORPUS).tracks, TRACKS)


def test_aicrowds_first_line_names_no_track(tmp_path):
    write_submission(tmp_path / "s.csv.gz", Ranking(TRACKS, TRACKS), QUERIES, CORPUS, "us", None, "a@b.org")
    lines = gzip.decompress((tmp_path / "s.csv.gz").read_bytes()).decode().splitlines()
    assert lines == ["team_info,us,a@b.org", *LINES[1:]]


@pytest.mark.parametrize(
    ("track", "cause"), [(-1, "has fewer than 500"), (599, "repeats"), (2, "holds one of its seeds")]
)
def test_no_file_appears_for_a_list_that_breaks_a_rule(tmp_path, track, cause):
    tracks = TRACKS.copy()
    tracks[1, -1] = track
    with pytest.raises(InputError, match=f"playlist 1 {cause}"):
        write(tmp_path / "s.csv.gz", tracks)
    assert not list(tmp_path.iterdir())


def test_a_corpus_too_small_is_told_so(tmp_path):
    corpus = corpus_of([list(range(500))])
    queries = queries_of(corpus, [[0]])
    with pytest.raises(InputError, match="too small, with 500 tracks"):
        write(tmp_path / "s.csv.gz", Popularity.fit(corpus).rank(queries, 500).tracks, queries, corpus)


def test_an_outside_file_may_have_comments_spaces_and_windows_habits(tmp_path):
    text = "\ufeff# mine\r\n" + "\r\n\r\n".join([LINES[0] + ",,,", LINES[2].replace(",", ", "), LINES[1]])
    (tmp_path / "s.csv").write_bytes(text.encode())
    assert np.array_equal(read_submission(tmp_path / "s.csv", QUERIES, CORPUS).tracks, TRACKS)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (LINES[2].rpartition(",")[0], "line 3: playlist 1 has 499 tracks"),
        (LINES[2].replace(uri(100), uri(2)), "line 3: playlist 1 holds one of its seeds"),
        (LINES[2].replace(uri(100), uri(101)), "line 3: playlist 1 repeats a track"),
        (LINES[2].replace(uri(100), "x"), "line 3: the corpus has no track 'x'"),
        ("7" + LINES[2], "line 3: the sample has no playlist '71'"),
        (LINES[1], "line 3: playlist 0 is on line 2 already"),
        ("", "no line for 1 playlists"),
    ],
    ids=range(7),
)
def test_a_bad_outside_file_is_refused_with_its_line(tmp_path, line, message):
    (tmp_path / "s.csv").write_text("\n".join([*LINES[:2], line]))
    with pytest.raises(InputError, match=message):
        read_submission(tmp_path / "s.csv", QUERIES, CORPUS)
