"""Where things lie in a results folder. Names may be Snakemake wildcards, such as `{method}`."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from segue.errors import InputError

FULL = "full"
# Describes the stored result in its folder.
MANIFEST = "manifest.json"
KINDS_FORMAT = 1
SERVED = "served"
# A run's jobs inherit its name in this variable: one name for each folder that it has claimed.
RUN_VARIABLE = "SEGUE_RUN"
STORED_FOLDERS = (
    *("corpora", "tables", "queries", "answers", "training", "models", "hybrids", "rankings", "discovery"),
    "meanings",
)


@dataclass(frozen=True)
class Layout:
    root: Path

    @staticmethod
    def around(path: Path) -> Layout | None:
        """The results folder that holds this path, if any does."""
        for layout in map(Layout, path.parents):
            inside = path.relative_to(layout.root).parts[0]
            if inside in STORED_FOLDERS and layout.corpus().is_dir():
                return layout
        return None

    @property
    def marker(self) -> Path:
        """Names the source that the folder was built from."""
        return self.root / "source.json"

    @property
    def saved_model(self) -> Path:
        """Only a folder that `save` wrote has this."""
        return self.root / "segue-model.json"

    @property
    def run_file(self) -> Path:
        """Holds the name of the latest run."""
        return self.root / ".run"

    @property
    def is_run_by_this_process(self) -> bool:
        """Whether this is the latest run in the folder, or one of its jobs."""
        runs = os.environ.get(RUN_VARIABLE, "").split()
        return bool(runs) and self.run_file.exists() and self.run_file.read_text() in runs

    @property
    def current(self) -> Path:
        """Lists the versions that are served."""
        return self.root / SERVED / "current.json"

    def version(self, name: str) -> Layout:
        return Layout(self.root / SERVED / name)

    @property
    def builder(self) -> Layout:
        """The results folder that this is a version of, or else this one."""
        outer = Layout(self.root.parent.parent)
        return outer if self.root.parent.name == SERVED and outer.current.exists() else self

    def corpus(self, name: str = FULL) -> Path:
        return self.root / "corpora" / name

    def table(self, name: str) -> Path:
        return self.root / "tables" / f"{name}.parquet"

    def queries(self, name: str) -> Path:
        return self.root / "queries" / name

    def answers(self, name: str) -> Path:
        return self.root / "answers" / name

    def model(self, corpus: str, method: str) -> Path:
        return self.root / "models" / corpus / method

    def training(self, corpus: str, method: str, step: str) -> Path:
        """A ranker's network or weights."""
        return self.root / "training" / corpus / method / step

    def hybrid(self, method: str) -> Path:
        return self.root / "hybrids" / method

    def search(self, method: str) -> Path:
        return self.root / "searches" / f"{method}.json"

    def ranking(self, queries: str, method: str, shard: str) -> Path:
        return self.root / "rankings" / queries / method / shard

    def submission(self, method: str) -> Path:
        return self.root / "submissions" / f"{method}.csv.gz"

    def recommendations(self, method: str, suffix: str = "parquet") -> Path:
        return self.root / "recommendations" / f"{method}.{suffix}"

    def recommendation_shard(self, method: str, shard: str) -> Path:
        return self.root / "recommendations/shards" / method / f"{shard}.parquet"

    def embedding(self, name: str) -> Path:
        return self.root / "discovery/embeddings" / name

    def index(self, embedding: str) -> Path:
        return self.root / "discovery/indexes" / embedding

    @property
    def choice(self) -> Path:
        """Names the embedding that serves by default."""
        return self.root / "discovery/choice"

    @property
    def meanings(self) -> Path:
        """The title encoder, and its vectors of the corpus's titles."""
        return self.root / "meanings"

    def stored(self, method: str, corpus: str = FULL) -> Path:
        """A method's model or hybrid, whichever the latest run that knew the name made of it."""
        model = self.model(corpus, method)
        kind = self._kinds().get(method, "model" if model.exists() else "hybrid")
        return model if kind == "model" else self.hybrid(method)

    def built_methods(self, corpus: str = FULL) -> list[str]:
        folders = (self.model(corpus, "*").parent, self.hybrid("*").parent)
        names = {path.name for folder in folders for path in folder.glob("[!.]*")}
        return sorted(name for name in names if self.stored(name, corpus).exists())

    def record_kinds(self, fitted: Mapping[str, bool]) -> None:
        """Record which names are fitted models and which are hybrids. A variant may change from one to the other."""
        kinds = self._kinds() | {name: "model" if is_fitted else "hybrid" for name, is_fitted in fitted.items()}
        draft = self.kinds_file.with_name(f".{self.kinds_file.name}")
        draft.write_text(json.dumps({"format": KINDS_FORMAT, "kinds": kinds}, indent=1))
        draft.replace(self.kinds_file)

    @property
    def read_from_inputs(self) -> list[Path]:
        """What cannot be rebuilt without the user's own files."""
        return [self.corpus(), self.queries("challenge"), self.table("*").parent]

    @property
    def kinds_file(self) -> Path:
        return self.root / "methods.json"

    def _kinds(self) -> dict[str, str]:
        try:
            return json.loads(self.kinds_file.read_bytes())["kinds"]
        except FileNotFoundError:
            return {}
        except ValueError, KeyError:
            raise InputError(f"{self.kinds_file} is cut short or damaged; copy it again, or delete it") from None
