import re

import pytest

from segue.errors import InputError
from segue.pipeline.folder import MARKER, OUR_NAMES, check_owner, drop_former_models
from tests.support import ROOT


def test_every_folder_that_a_rule_writes_is_guarded():
    rules = "".join(path.read_text() for path in (ROOT / "workflow/rules").iterdir())
    written = set(re.findall(r'RESULTS / [fr]?"([\w.]+)', rules))
    assert written - {"logs", "benchmarks"} == set(OUR_NAMES) - {"demo", "jobs"}


def test_a_users_own_tables_are_not_overwritten(tmp_path):
    (tmp_path / "tables").mkdir()
    with pytest.raises(InputError, match="holds tables, which segue did not build"):
        check_owner(tmp_path, "mpd.zip", replace=True)


@pytest.mark.parametrize("text", ["", "[]", '{"name": "mine"}'])
def test_a_foreign_marker_is_named(tmp_path, text):
    (tmp_path / MARKER).write_text(text)
    with pytest.raises(InputError, match="is not as segue writes it"):
        check_owner(tmp_path, "mpd.zip", replace=True)


def test_a_name_that_is_now_a_hybrid_loses_its_models(tmp_path):
    for name in ("full/mine", "local/mine", "full/s_knn"):
        (tmp_path / "models" / name).mkdir(parents=True)
    drop_former_models(tmp_path, ["mine", "switch"])
    assert [path.name for path in tmp_path.glob("models/*/*")] == ["s_knn"]
