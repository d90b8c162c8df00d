"""Refusing a stored file or result in one line that says how to mend it."""

import json
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from segue.data.layout import MANIFEST, Layout
from segue.errors import InputError


class UnusableError(InputError):
    """Its message ends with the remedy."""


def unusable(path: Path, fault: str) -> UnusableError:
    return UnusableError(f"{path} {fault}. {_remedy(path)}")


def build_command(layout: Layout) -> str:
    """The command that builds a results folder from the source that it names."""
    playlists = []
    with suppress(OSError, ValueError, KeyError, TypeError):
        source = json.loads(layout.marker.read_bytes())["playlists"]
        # The demo's marker holds words in place of a path.
        playlists = [f"playlists={source}"] if Path(source).is_absolute() else []
    return shlex.join(["segue", "run", "--config", *playlists, f"results={layout.root}"])


def _rebuilding(layout: Layout, path: Path) -> str:
    """How to rebuild all that is derived, with the settings that the folder's methods have."""
    # Only a refusal needs the registry.
    from segue.methods import REGISTRY, config_of

    folders = {name: layout.stored(name) for name in layout.built_methods()}
    blocks = config_of({name: _manifest(folder) for name, folder in folders.items()})
    settings = [f"{key}={_one_line(block)}" for key, block in blocks.items() if block]
    command = shlex.join(["segue", "run", "--config", f"results={layout.root}", "rebuild=true", *settings])
    for name in folders.keys() - REGISTRY.keys() - blocks["variants"].keys():
        if path.is_relative_to(folders[name]):
            return f"To rebuild it from the folder's own corpus, add the config that declares {name} to: {command}"
    return f"Rebuild it from the folder's own corpus with: {command}"


def _remedy(path: Path) -> str:
    layout = Layout.around(path)
    if layout is None:
        return "Copy it again, or build it anew"
    layout, path = layout.builder, layout.builder.root / path.relative_to(layout.root)
    from_inputs, is_saved_model = any(map(path.is_relative_to, layout.read_from_inputs)), layout.saved_model.exists()
    if is_saved_model:
        folder = repr(str(layout.root))
        refit = f"segue.fit({'playlists' if from_inputs else folder}).save({folder})"
        return f"Copy it again, or fit it anew, adding your method and settings to: {refit}"
    if from_inputs:
        return f"Copy it again, or read the inputs anew, adding any settings of your own to: {build_command(layout)}"
    return _rebuilding(layout, path)


def _manifest(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return json.loads((folder / MANIFEST).read_bytes())
    return {}


def _one_line(block: dict[str, Any]) -> str:
    return yaml.safe_dump(block, default_flow_style=True, sort_keys=False, width=float("inf")).strip()
