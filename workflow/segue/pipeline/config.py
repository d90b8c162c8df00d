"""Checking the config against the typed settings, before any job."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import yaml

from segue.data.layout import Layout
from segue.data.samples import scored_samples
from segue.errors import InputError
from segue.methods import REGISTRY, TUNED_KINDS, Method, configured, declared, method_named
from segue.pipeline import settings
from segue.pipeline.inputs import absolute
from segue.settings import checked

Config = dict[str, Any]

KEY = "config key"


def read_yaml(files: Iterable[Path]) -> Config:
    whole: Config = {}
    for file in files:
        whole = merged(whole, yaml.safe_load(file.read_bytes()))
    return whole


def merged(base: Config, changes: Config) -> Config:
    both = {key for key in changes if isinstance(changes[key], dict) and isinstance(base.get(key), dict)}
    return base | changes | {key: merged(base[key], changes[key]) for key in both}


def load_config(root: Path, given: Config) -> Config:
    """The defaults in `root`, the demo's budgets where it runs, then the user's config, all checked."""
    defaults = read_yaml(sorted(root.glob("config/*.yaml")))
    config = _checked(merged(defaults, given))
    if _is_demo(config):
        config = _checked(merged(merged(defaults, read_yaml(sorted(root.glob("config/demo/*.yaml")))), given))
    methods = configured(config["methods"], KEY)
    config["methods"] = {name: methods[name].settings for name in config["methods"]}
    methods |= _check_variants(config, methods)
    _check_search(config, methods)
    for name, submission in config["outside"].items():
        if name in declared(config):
            raise InputError(f"{KEY} outside.{name}: that name is taken")
        if not absolute(submission["file"]).exists():
            raise InputError(f"{KEY} outside.{name}.file: there is no file {submission['file']}")
        if submission["sample"] not in (scored := scored_samples(config["samples"]["protocol"])):
            raise InputError(f"{KEY} outside.{name}.sample: {submission['sample']} is not one of {', '.join(scored)}")
    for key in ("queries", "answers"):
        if (file := config["samples"][key]) and not absolute(file).exists():
            raise InputError(f"{KEY} samples.{key}: there is no file {file}")
    return config


def _checked(config: Config) -> Config:
    return checked(settings.Config, config, noun=KEY).model_dump()


def _is_demo(config: Config) -> bool:
    if not config["rebuild"]:
        return config["playlists"] is None
    # What is wrong with the folder is said when its inputs are looked for.
    with suppress(OSError, ValueError, KeyError, TypeError):
        return bool(json.loads(Layout(Path(config["results"]).expanduser()).marker.read_bytes())["synthetic"])
    return False


def _check_variants(config: Config, methods: dict[str, Method]) -> dict[str, Method]:
    bases = {name: method for name, method in methods.items() if method.kind not in TUNED_KINDS}
    variants = {}
    for name, variant in config["variants"].items():
        if name in REGISTRY or name.endswith("_searched"):
            raise InputError(f"{KEY} variants.{name}: that name is taken")
        with _blaming(f"variants.{name}.method"):
            base = method_named(variant["method"], bases)
        changes = {key: value for key, value in variant.items() if key != "method"}
        variants[name] = base.with_settings(changes, f"variants.{name}.", KEY)
        variant |= {key: variants[name].settings[key] for key in changes if key in variants[name].settings}
    return variants


def _check_search(config: Config, methods: dict[str, Method]) -> None:
    models = [name for name, method in methods.items() if method.kind == "model"]
    for name, ranges in config["search"]["methods"].items():
        if name not in models:
            raise InputError(f"{KEY} search.methods: {name} is not one of {', '.join(models)}")
        for bound in (min, max):
            ends = {key: bound(bounds) for key, bounds in ranges.items()}
            methods[name].with_settings(ends, f"search.methods.{name}.", KEY)


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{KEY} {key}: {error}") from None
