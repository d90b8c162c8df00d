import polars as pl
import pytest

from segue.errors import InputError
from segue.pipeline.inputs import find_inputs
from tests.support import planned, snakemake, write_challenge, write_slice


def test_a_challenge_folder_stands_for_its_file_so_that_a_change_is_seen(defaults, tmp_path):
    write_slice(tmp_path, 0, [[1]], ["a"])
    challenge = write_challenge(tmp_path / "challenge_set.json", [[1]], ["a"])
    assert find_inputs(defaults | {"playlists": str(tmp_path), "challenge": str(tmp_path)}).challenge == challenge


@pytest.mark.parametrize("key", ["playlists", "results"])
def test_a_path_with_braces_is_refused(defaults, tmp_path, key):
    with pytest.raises(InputError, match=r"the braces in .*run\{1\} as a wildcard"):
        find_inputs(defaults | {"playlists": str(tmp_path), key: "run{1}"})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"playlists": "s3://bucket/playlists.csv"}, "only files on a mounted file system"),
        ({"playlists": None, "results": "gs://bucket/out"}, "only files on a mounted file system"),
        ({"rebuild": True, "results": "out"}, "leave out playlists"),
        ({"rebuild": True, "playlists": None}, "add results=FOLDER"),
        ({"rebuild": True, "playlists": None, "results": "absent"}, "holds no corpus"),
    ],
)
def test_what_cannot_be_read_is_refused(defaults, changes, message):
    with pytest.raises(InputError, match=message):
        find_inputs(defaults | changes)


def test_a_parquet_folder_is_read_checksummed_and_read_again_when_a_file_changes(tmp_path):
    table = pl.DataFrame({"playlist_id": [1, 1, 2, 2], "track_id": list("abbc"), "day": [1, 1, 2, 2]})
    table.write_parquet(tmp_path / "table", partition_by="day")
    arguments = ["--config", "playlists=table", "results=out", "--", "out/report/checksums.parquet"]
    assert "(2 Parquet files)" in snakemake(tmp_path, *arguments)
    assert pl.read_parquet(tmp_path / "out/report/checksums.parquet")["files"].to_list() == [2]
    assert not planned(tmp_path, *arguments)
    table[1:].drop("day").write_parquet(next((tmp_path / "table/day=2").iterdir()))
    assert "ingest_table" in planned(tmp_path, *arguments)
