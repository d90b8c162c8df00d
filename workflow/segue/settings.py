"""Typed settings. Each field has a default, a range and, in the docstring under it, a line of meaning."""

import difflib
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from segue.errors import InputError

Count = Annotated[int, Field(ge=1)]
Whole = Annotated[int, Field(ge=0)]
Amount = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(gt=0, le=1)]
ShareBelowOne = Annotated[float, Field(ge=0, lt=1)]
Percentage = Annotated[float, Field(ge=0, le=100)]

# Marks a hybrid's setting that names its parts: one name, a list of names, or names with weights.
NAMES_PARTS = "names_parts"
PARTS = Field(json_schema_extra={NAMES_PARTS: True})
# Playlists with more followers are unlike those that users bring. The ranker and the evaluation share this default.
MOST_FOLLOWERS = 9


class BaseSettings(BaseModel):
    # `--config` hands over nested numbers as text, and a folder named 2018 as a number.
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, use_attribute_docstrings=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _read_numbers(cls, value: Any, info: ValidationInfo) -> Any:
        """YAML leaves 1e3 as text, which pydantic would not take for a whole number. It would take true for 1."""
        kind = cls.model_fields[str(info.field_name)].annotation
        if kind in (int, float) and isinstance(value, bool):
            raise ValueError(f"{value} is not a number")
        if kind is int and isinstance(value, str) and "e" in value.lower():
            with suppress(ValueError):
                return float(value)
        return value


def checked[Checked: BaseModel](
    kind: type[Checked], values: Mapping[str, Any], prefix: str = "", noun: str = "setting"
) -> Checked:
    """The values with their defaults and in their types, or else one plain message about the first that is wrong."""
    try:
        return kind.model_validate(values)
    except ValidationError as invalid:
        # A misspelt key is also the cause of a missing one.
        error = min(invalid.errors(), key=lambda error: error["type"] == "missing")
    *blocks, key = [str(part) for part in error["loc"] if part != "[key]"] or [""]
    where = prefix + "".join(f"{block}." for block in blocks)
    if error["type"] in ("extra_forbidden", "invalid_key"):
        known = _keys(kind, blocks)
        advice = f"the keys there are {', '.join(known)}" if known else "that method has no settings"
        if close := difflib.get_close_matches(key, known, 1):
            advice = f"did you mean {where}{close[0]}?"
        raise InputError(f"unknown {noun} {where}{key}: {advice}")
    raise InputError(f"{noun} {(where + key).rstrip('.')}{_fault(error)}")


def _fault(error: Mapping[str, Any]) -> str:
    if error["type"] == "missing":
        return " must be given"
    if error["type"] in ("model_type", "dict_type"):
        return f": {error['input']!r} should be a block of keys and values"
    _, should, demand = error["msg"].partition(" should ")
    if not should:
        return f": {error['msg'].removeprefix('Value error, ')}"
    return f": {error['input']!r} should {demand.partition(', unable to')[0].partition(' after validation')[0]}"


def _keys(kind: Any, blocks: list[str]) -> list[str]:
    for block in blocks:
        # Within a dict or a list, the block's name is the user's own.
        kind = get_args(kind)[-1] if get_args(kind) else kind.model_fields[block].annotation
    return list(getattr(kind, "model_fields", ()))
