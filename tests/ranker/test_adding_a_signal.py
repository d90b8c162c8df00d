"""The manual's recipe, followed in a copy of the package."""

import os
import re
import shutil
import subprocess
import sys

from tests.support import ROOT

FIT = """
import polars as pl, segue
from tests.support import random_playlists
lists, _ = random_playlists(0, 60, 200, 20)
rows = [(pid, track, "a" * (track % 9 + 1) + str(track)) for pid, tracks in enumerate(lists) for track in tracks]
frame = pl.DataFrame(rows, ["playlist_id", "track_id", "track_name"], orient="row")
model = segue.fit(frame, signals=["overall", "name_length"], queries=100, fewest_playlists=20)
print(model.stored["main"].learnt.weights.candidate_features)
"""


def test_one_module_and_one_line_add_a_signal(tmp_path):
    module, line = re.findall(r"```python\n(.*?)```", (ROOT / "docs/ranker.md").read_text(), re.S)
    for folder in ("workflow", "config"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    signals = tmp_path / "workflow/segue/ranker/signals"
    (signals / "name_length.py").write_text(module)
    (signals / "__init__.py").write_text((signals / "__init__.py").read_text().replace("\nSIGNALS", f"{line}\nSIGNALS"))

    def python(*arguments):
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path / "workflow", ROOT]))}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=env, text=True)

    python("-m", "segue.pipeline.reference")
    assert "name_length" in (tmp_path / "config/config.yaml").read_text()
    assert "'name_length.letters'" in python("-c", FIT)
