"""What the code hash follows, and the folder in which compiled kernels are kept."""

import os
import subprocess
import sys

import pytest

from segue import hashing, outlines
from tests.support import ROOT

FILES = {
    "own/__init__.py": "from .on_import import A",
    "own/on_import.py": "",
    "own/inner/__init__.py": "",
    "own/inner/method.py": "from . import beside\nfrom ..above import B\nimport loose, third_party, json, absent",
    "own/inner/beside.py": "def late():\n    from own.absolute import C",
    "own/above/__init__.py": "from .deep import *",
    "own/above/deep.py": "",
    "own/absolute.py": "",
    "own/unused.py": "",
    "loose.py": "",
    "site-packages/third_party.py": "",
}
IGNORED = {"own/unused.py", "site-packages/third_party.py"}


def method_hash():
    hashing.module_files.cache_clear()
    hashing._read_code.cache_clear()
    return hashing.code_hash(hashing.module_files("own.inner.method"))


@pytest.mark.parametrize("edited", FILES)
def test_an_edit_counts_exactly_where_the_import_would_run_it(tmp_path, monkeypatch, edited):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    before = method_hash()
    (tmp_path / edited).write_text(f'"""A docstring."""\n{FILES[edited]}\n# and a comment')
    assert method_hash() == before
    (tmp_path / edited).write_text(f"{FILES[edited]}\nX = 1")
    assert (method_hash() == before) == (edited in IGNORED)
    assert "own" not in sys.modules


KERNEL = """
import sys
from llvmlite import binding
features = binding.get_host_cpu_features()
features["aes"] = sys.argv[1] == "new"
binding.get_host_cpu_features = lambda: features
from segue.compiled import compiled
print(compiled(lambda x: x + 1)(1))
"""


def run_kernel(folder, processor, cache):
    (folder / "kernel.py").write_text(KERNEL)
    environment = os.environ | {"PYTHONPATH": str(ROOT / "workflow"), "NUMBA_CACHE_DIR": str(cache)}
    assert subprocess.check_output([sys.executable, "kernel.py", processor], cwd=folder, env=environment) == b"2\n"


def test_each_processor_has_its_own_kernels_and_none_needs_a_cache(tmp_path):
    for processor in ("old", "new"):
        run_kernel(tmp_path, processor, tmp_path / "cache")
    assert len({file.parent for file in tmp_path.rglob("*.nbi")}) == 2
    # Not even root can make a folder inside a file.
    run_kernel(tmp_path, "new", tmp_path / "kernel.py/cache")
    assert len(list(tmp_path.rglob("*.nbi"))) == 2


def test_an_outline_is_the_same_from_a_full_a_damaged_and_an_unwritable_cache(tmp_path, monkeypatch):
    source = b"import a.b\nfrom ..c import d, e\nfrom . import f\n"
    monkeypatch.setattr(outlines, "FOLDER", tmp_path)
    tree, imports = outlines.outline(source)
    assert imports == [("a.b", 0), ("c.d", 2), ("c.e", 2), ("f", 1)]
    (kept,) = tmp_path.iterdir()
    assert outlines.outline(source) == (tree, list(map(list, imports)))
    kept.write_bytes(kept.read_bytes()[:-3])
    assert outlines.outline(source) == (tree, imports)
    monkeypatch.setattr(outlines, "FOLDER", kept / "below a file")
    assert outlines.outline(source) == (tree, imports)
