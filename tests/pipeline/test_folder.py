import pytest

from segue.errors import InputError
from segue.pipeline.folder import MARKER, check_owner


def test_a_users_own_tables_are_not_overwritten(tmp_path):
    (tmp_path / "tables").mkdir()
    with pytest.raises(InputError, match="holds tables, which segue did not build"):
        check_owner(tmp_path, "mpd.zip", replace=True)


@pytest.mark.parametrize("text", ["", "[]", '{"name": "mine"}'])
def test_a_foreign_marker_is_named(tmp_path, text):
    (tmp_path / MARKER).write_text(text)
    with pytest.raises(InputError, match="is not as segue writes it"):
        check_owner(tmp_path, "mpd.zip", replace=True)
