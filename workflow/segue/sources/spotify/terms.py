"""The genre terms that playlists are searched by."""

import re
from pathlib import Path

from bs4 import BeautifulSoup

from segue.errors import InputError

LARGEST_FILE = 2**25
LONGEST_TERM = 100


def read_terms(path: Path) -> list[str]:
    """The distinct terms, in lower case, of a saved everynoise page or of a list with one on each line."""
    if not path.is_file():
        raise InputError(f"crawl.terms: there is no such file ({path})")
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is too large for a list of terms; the limit is {LARGEST_FILE:,} bytes")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text ({error}); save it as UTF-8") from None
    if re.search(r"<(!doctype|html|body|div|table)\b", text, re.IGNORECASE):
        lines = _page_terms(path, text)
    else:
        lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    terms = list(dict.fromkeys(filter(None, (" ".join(line.lower().split()) for line in lines))))
    if not terms:
        raise InputError(f"{path} holds no terms; give everynoise's front page or list page, or one term a line")
    if odd := next((term for term in terms if len(term) > LONGEST_TERM or "\0" in term), None):
        raise InputError(
            f"{path}: {odd[:40]!r} is no search term; put one of up to {LONGEST_TERM} letters on each line"
        )
    return terms


def _page_terms(path: Path, text: str) -> list[str]:
    page = BeautifulSoup(text, "html.parser")
    if page.select_one("div.genre.scanme a.navlink:not([href*=engenremap])"):
        raise InputError(f"{path} is one genre's page, which lists artists; save everynoise's front page instead")
    if genres := page.select("div.genre.scanme"):
        return [str(genre.find(string=True, recursive=False) or "") for genre in genres]
    return [cell.get_text() for cell in page.select("tr > td:nth-of-type(3)")]
