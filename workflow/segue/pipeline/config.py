"""Checking the config before any job.

The defaults say which keys exist and of what type. The schemas add ranges and choices, and open
the blocks whose keys are the user's own.
"""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from segue.errors import InputError
from segue.methods import REGISTRY, declared
from segue.pipeline.inputs import absolute

Config = dict[str, Any]

JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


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
    schema = merged(_implied_schema(defaults), read_yaml(sorted(root.glob("workflow/schemas/*.yaml"))))
    for block in schema["properties"]["methods"]["properties"].values():
        ranges = schema["$defs"]["settings"]
        block["properties"] = {key: merged(rules, ranges.get(key, {})) for key, rules in block["properties"].items()}
    if given.get("playlists") is None:
        given = merged(read_yaml(sorted(root.glob("config/demo/*.yaml"))), given)
    config = _checked(merged(defaults, given), schema)

    def check_settings(method: str, settings: Config, where: str) -> Config:
        return _checked(settings, schema["properties"]["methods"]["properties"][method], where)

    for name, variant in config["variants"].items():
        if name in REGISTRY or name.endswith("_searched"):
            raise InputError(f"config key variants.{name}: that name is taken")
        _choose(variant["method"], config, ("model", "hybrid"), f"variants.{name}.method")
        settings = {key: value for key, value in variant.items() if key != "method"}
        variant |= check_settings(variant["method"], settings, f"variants.{name}.")
    for name, ranges in config["search"]["methods"].items():
        _choose(name, config, ("model",), "search.methods")
        for bound in (min, max):
            check_settings(name, {key: bound(ends) for key, ends in ranges.items()}, f"search.methods.{name}.")
    for name, submission in config["outside"].items():
        if name in declared(config):
            raise InputError(f"config key outside.{name}: that name is taken")
        if not absolute(submission["file"]).is_file():
            raise InputError(f"config key outside.{name}.file: there is no file {submission['file']}")
    return config


def _choose(method: str, config: Config, kinds: tuple[str, ...], key: str) -> None:
    choices = [name for name in config["methods"] if REGISTRY[name].kind in kinds]
    if method not in choices:
        raise InputError(f"config key {key}: {method} is not one of {', '.join(choices)}")


def _checked(config: Config, schema: Config, prefix: str = "") -> Config:
    config = _typed(config, schema)
    error = best_match(Draft202012Validator(schema).iter_errors(config))
    if error is None:
        return config
    where = prefix + "".join(f"{key}." for key in error.absolute_path)
    if error.validator == "additionalProperties":
        known = list(error.schema.get("properties", {}))
        key = next(str(key) for key in error.instance if key not in known)
        hint = difflib.get_close_matches(key, known, 1)
        advice = f"did you mean {where}{hint[0]}?" if hint else f"the keys there are {', '.join(known)}"
        raise InputError(f"unknown config key {where}{key}: {advice}")
    raise InputError(f"config key {where.rstrip('.')}: {error.message}")


def _implied_schema(default: Any) -> Config:
    if default is None:
        return {"type": ["string", "null"]}
    if not isinstance(default, dict):
        return {"type": JSON_TYPES[type(default)]}
    properties = {key: _implied_schema(value) for key, value in default.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _typed(value: Any, schema: Any) -> Any:
    """`--config` hands over nested numbers as text, and a folder named 2018 as a number. 1e3 is a whole number."""
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(value, dict):
        properties, others = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: _typed(inner, properties.get(key, others)) for key, inner in value.items()}
    if isinstance(value, list):
        return [_typed(inner, schema.get("items")) for inner in value]
    if "string" in schema.get("type", ""):
        return str(value) if type(value) in (int, float) else value
    value = _parsed(value)
    if schema.get("type") == "integer" and type(value) is float and value.is_integer():
        return int(value)
    return float(value) if schema.get("type") == "number" and type(value) is int else value


def _parsed(value: Any) -> Any:
    for parse in (int, float, {"true": True, "false": False, "null": None}.__getitem__):
        try:
            return parse(value.lower())
        except (AttributeError, ValueError, KeyError):
            continue
    return value
