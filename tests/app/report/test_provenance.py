import hashlib

import numpy as np

from segue.app.report.provenance import checksums, versions

# The standard's own examples.
ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
EMPTY = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"


def test_checksums_of_a_file_and_of_a_folder_of_slices(tmp_path):
    for name, text in {"mpd.slice.0-999.json": "abc", "mpd.slice.1000-1999.json": "", "README": "abc"}.items():
        (tmp_path / name).write_text(text)
    assert checksums({"playlists": tmp_path, "challenge": tmp_path / "README"}, 2).rows() == [
        ("playlists", tmp_path.name, 2, 3, hashlib.sha256(f"{ABC}\n{EMPTY}\n".encode()).hexdigest()),
        ("challenge", "README", 1, 3, ABC),
    ]


def test_versions_are_those_in_use():
    assert dict(versions().rows())["numpy"] == np.__version__
