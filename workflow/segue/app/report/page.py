"""The report: its tables and figures, and the one page that shows them."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import polars as pl
import yaml

from segue.app.report import accuracy, costs, examples, figures, map_areas, provenance, published, wording
from segue.app.report.results import HYBRID, MAIN, Results
from segue.data.masking import CATEGORIES
from segue.data.ordering import is_sorted_by_id
from segue.data.ranking import Ranking
from segue.data.samples import CHALLENGE, REPORTED, SMALL, TUNING
from segue.evaluation.protocols.splitting import WHY_EMPTY
from segue.evaluation.settings import AT_CUTOFF
from segue.evaluation.tables import TOP, write_csv
from segue.spreadsheets import as_text


@dataclass(frozen=True)
class Report:
    results: Results
    tables: dict[str, pl.DataFrame]
    figures: dict[str, bytes]
    circumstances: dict[str, Any]

    @staticmethod
    def of(results: Results, jobs: pl.DataFrame, ranking: Ranking, checksums: pl.DataFrame) -> Report:
        """`ranking` is that of `main`, of the reported sample."""
        if results.protocol == "challenge":
            tables = {
                "table3": accuracy.table_3(results),
                "table4": accuracy.table_4(results),
                "figure2": accuracy.clicks_by_seeds(results),
            }
        else:
            tables = {"tracks_given": accuracy.by_tracks_given(results)}
        tables |= {
            "methods": results.table(f"{REPORTED}/methods"),
            "comparisons": accuracy.comparisons(results),
            "categories": results.table(f"{REPORTED}/means"),
            "weights": results.table("weights"),
            "candidate_recall": accuracy.candidate_recall(results),
            "reranking": accuracy.reranking(results),
            "method_costs": costs.by_method(jobs, results),
            "rule_costs": costs.by_rule(jobs),
            "continuations": examples.continuations(results, ranking),
            "versions": provenance.versions(),
            "checksums": checksums,
            **results.discovery_tables(),
        }
        tables["discovery_areas"] = map_areas.areas(tables["discovery_map"])
        drawn = {"discovery_map": figures.genre_map(tables["discovery_map"], tables["discovery_areas"])}
        if len(tables.get("figure2", ())):
            drawn["figure2"] = figures.clicks_by_seeds(tables["figure2"])
        if len(tables["method_costs"]):
            measure = results.metrics.measure
            drawn["method_costs"] = figures.accuracy_by_cost(
                tables["method_costs"], MAIN, measure, wording.label(measure)
            )
        return Report(results, tables, drawn, costs.circumstances(jobs))

    def html(self) -> str:
        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters |= {
            "number": wording.number,
            "label": wording.label,
            "meaning": wording.meaning,
            "duration": wording.duration,
            "rows": _rows,
            "row": _row,
        }
        templates.globals |= {
            "results": self.results,
            "tables": self.tables,
            "figures": {name: base64.b64encode(svg).decode() for name, svg in self.figures.items()},
            "published_samples": published.SAMPLES,
            "main": MAIN,
            "hybrid": HYBRID,
            "strongest": self.results.strongest,
            "protocol": self.results.protocol,
            "measure": self.results.metrics.measure,
            "at_cutoff": AT_CUTOFF,
            "challenge": CHALLENGE,
            "tuning": TUNING,
            "reported": REPORTED,
            "small": SMALL,
            "corpus": _row(self.results.table("samples"), sample=CHALLENGE),
            "test": _row(self.results.table("samples"), sample=REPORTED),
            "why_empty": WHY_EMPTY[self.results.protocol],
            "sorted_by_id": is_sorted_by_id(self.results.training),
            "circumstances": self.circumstances,
            "full_mpd": accuracy.is_full_mpd(self.results),
            "track_methods": accuracy.TRACK_METHODS,
            "categories": CATEGORIES,
            "top": TOP,
            "config": yaml.safe_dump(self.results.config, allow_unicode=True, sort_keys=False),
        }
        return templates.get_template("page.html").render()

    def save(self, page: Path, tables: Path, images: Path) -> None:
        page.write_text(self.html(), "utf-8")
        tables.mkdir()
        images.mkdir()
        for name, table in self.tables.items():
            if len(table):
                write_csv(as_text(table), tables / f"{name}.csv", self.results.origin)
        for name, svg in self.figures.items():
            (images / f"{name}.svg").write_bytes(svg)


def _rows(table: pl.DataFrame, **equal: object) -> list[dict[str, Any]]:
    return (table.filter(**equal) if equal and len(table) else table).to_dicts()


def _row(table: pl.DataFrame, **equal: object) -> dict[str, Any] | None:
    return next(iter(_rows(table, **equal)), None)
