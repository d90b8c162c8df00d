import pytest

from segue.errors import InputError
from segue.sources.spotify.terms import read_terms
from tests.support import ROOT

MAP = """<html><div class="genre">not one</div>
<div id=item7 class="genre scanme" scan=true>r&amp;b<a class=navlink href="engenremap-rb.html">&raquo; </a></div>
<div id="item8" class='genre scanme'>forró<a class="navlink" href="engenremap-forro.html">»</a> </div>"""
LIST = "<table><tr><td>1</td><td></td><td><a>r&amp;b</a></td></tr><tr><td>2</td><td></td><td>forró</td></tr></table>"


def terms_of(tmp_path, content):
    path = tmp_path / "terms"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_terms(path)


@pytest.mark.parametrize("content", [MAP, LIST, "\ufeffR&B \r\n# mine\r\n\r\nforró\r\nr&b"])
def test_every_form_gives_the_same_terms(tmp_path, content):
    assert terms_of(tmp_path, content) == ["r&b", "forró"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no terms"),
        ("<html><body>Checking your browser</body></html>", "holds no terms"),
        (MAP.replace("engenremap-rb.html", "artistprofile.cgi?id=1"), "lists artists"),
        ("forró".encode("utf-16"), "not UTF-8"),
        ("rock," * 50, "no search term"),
    ],
)
def test_other_files_are_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        terms_of(tmp_path, content)


def test_the_shipped_list_reads():
    assert {"rock", "r&b"} < set(read_terms(ROOT / "resources/genre_terms.txt"))
