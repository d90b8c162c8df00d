"""Writing the files that follow from the typed settings: config/*.yaml and the methods' schema.

`make config` runs this, and a test fails while any of them is out of date.
"""

import json
import textwrap
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from segue.contract import method_class, settings_class
from segue.methods import REGISTRY
from segue.pipeline.settings import Config
from segue.schema import SCHEMA_FILE

HEADER = """\
# Defaults. Change them with --config key=value, or with --configfile and a file of your own.
# `make config` writes this file from the typed settings in workflow/segue/.
"""
# All other keys are in config.yaml.
OWN_FILES = {
    "cluster": ["cluster"],
    "crawl": ["crawl_dir", "crawl"],
    "demo": ["demo"],
    "discover": ["discover"],
    "tables": ["columns", "encoding", "skip_malformed", "date_format"],
    "titles": ["title_encoder", "encoded_titles"],
}
RANGE_WORDS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}
COMMENT_WIDTH = 114


def generated_files(root: Path) -> dict[Path, str]:
    classes = {method.code: settings_class(method_class(method.code)) for method in REGISTRY.values()}
    schemas = {code: kind.model_json_schema() for code, kind in classes.items()}
    methods = {name: classes[method.code](**method.settings) for name, method in REGISTRY.items()}
    config = Config().model_copy(update={"methods": methods})
    others = [key for key in Config.model_fields if not any(key in keys for keys in OWN_FILES.values())]
    files = {
        root / f"config/{name}.yaml": "\n".join([HEADER, *_lines(config, keys), ""])
        for name, keys in (OWN_FILES | {"config": others}).items()
    }
    return files | {SCHEMA_FILE: json.dumps(schemas, indent=1) + "\n"}


def _lines(settings: BaseModel, keys: Collection[str] = ()) -> Iterator[str]:
    schema, plain = settings.model_json_schema()["properties"], type(settings).model_fields
    for key in keys or plain:
        for line in f"{plain[key].description or ''} {_range(schema[key])}".splitlines():
            yield from (f"# {part}" for part in textwrap.wrap(line.strip(), COMMENT_WIDTH))
        yield from _entry(key, getattr(settings, key))


def _entry(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, BaseModel):
        inner = list(_lines(value))
    elif isinstance(value, dict) and any(isinstance(block, BaseModel) for block in value.values()):
        inner = [line for name, block in value.items() for line in _entry(name, block)]
    else:
        # Dumped within a list, since a scalar alone gets a document's end mark.
        yield f"{key}: {yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1000).strip()[1:-1]}"
        return
    yield f"{key}:" if inner else f"{key}: {{}}"
    yield from (f"  {line}" for line in inner)


def _range(schema: dict[str, Any]) -> str:
    limits = [f"{words} {schema[key]:,}" for key, words in RANGE_WORDS.items() if key in schema]
    allowed = " or ".join(map(str, schema.get("enum", ()))) or ", ".join(limits)
    return f"({allowed})" if allowed else ""


if __name__ == "__main__":
    for path, text in generated_files(Path.cwd()).items():
        path.write_text(text)
