"""The methods' settings classes, remade from their JSON Schema.

Snakemake checks the config for every run and every cluster job. Importing the methods for that would
load numba, implicit and torch, so `make config` writes their schema to a file.
"""

import json
import operator
from functools import cache, reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from segue.settings import NAMES_PARTS, PARTS, BaseSettings

SCHEMA_FILE = Path(__file__).with_name("methods.schema.json")

SCALARS = {"boolean": bool, "integer": int, "number": float, "string": str, "null": type(None)}
LIMITS = {
    "minimum": "ge",
    "maximum": "le",
    "exclusiveMinimum": "gt",
    "exclusiveMaximum": "lt",
    "multipleOf": "multiple_of",
    "minItems": "min_length",
    "maxItems": "max_length",
    "pattern": "pattern",
}


class Remade(BaseSettings):
    # These classes have no source, and pydantic would search the whole stack for it.
    model_config = ConfigDict(use_attribute_docstrings=False)


@cache
def remade_settings(code: str) -> type[BaseModel] | None:
    """The settings of the class `module:Class`, if the file has them."""
    schema = _schemas().get(code)
    return schema and _settings_class(schema, schema.get("$defs", {}))


@cache
def _schemas() -> dict[str, Any]:
    return json.loads(SCHEMA_FILE.read_bytes())


def _settings_class(schema: dict[str, Any], shared: dict[str, Any]) -> type[BaseModel]:
    fields: dict[str, Any] = {
        key: (_annotation(field, shared), Field(field.get("default", ...), validate_default=True))
        for key, field in schema["properties"].items()
    }
    return create_model("Settings", __base__=Remade, **fields)


def _annotation(schema: dict[str, Any], shared: dict[str, Any]) -> Any:
    limits = {LIMITS[key]: limit for key, limit in schema.items() if key in LIMITS}
    return Annotated[_type(schema, shared), Field(**limits), PARTS if NAMES_PARTS in schema else None]


def _type(schema: dict[str, Any], shared: dict[str, Any]) -> Any:
    match schema:
        case {"$ref": reference}:
            return _settings_class(shared[reference.rpartition("/")[2]], shared)
        case {"anyOf": choices}:
            return reduce(operator.or_, (_annotation(choice, shared) for choice in choices))
        case {"enum": choices}:
            return Literal[tuple(choices)]
        case {"items": items}:
            return list[_annotation(items, shared)]  # type: ignore[misc]
        case {"additionalProperties": values}:
            return dict[str, _annotation(values, shared)]  # type: ignore[misc]
    return SCALARS[schema["type"]]
