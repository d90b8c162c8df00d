"""`segue run --help`."""

import textwrap

from segue.pipeline.settings import Config

WIDTH, INDENT = 100, 20
USAGE = """\
usage: segue run [OPTIONS] [--config KEY=VALUE ...] [-- TARGET ...]

Learn from playlists, test the methods, and write a report. The same command goes on after an
interruption, and builds again only what has changed.

  segue run                                               the demo, on made-up data
  segue run --config playlists=mine.csv                   everything, from your own table
  segue run --config playlists=mine.csv -- recommend      only the recommendations"""
MAIN_KEYS = (
    *("playlists", "results", "queries", "tracks", "audio_features", "artist_genres"),
    *("challenge", "refresh", "replace"),
)
TARGETS = {
    "all": "Everything that the inputs allow, and the report. This is the default.",
    "recommend": "A table of recommended tracks for each playlist.",
    "titles": "Titles matched by their meaning, with title_encoder. See docs/titles.md.",
    "evaluate": "Every method's scores on playlists that are held out for testing.",
    "export_test": "That test as tables, for scoring another system.",
    "submit": "Submissions for the challenge set.",
    "discover": "Playlist embeddings, for finding similar playlists.",
    "ablate": "What the ranker loses without each group of its features.",
    "crawl_playlists": "Playlists from Spotify. See docs/crawling.md for this and the other crawls.",
}
OPTIONS = {
    "--configfile FILE": "Take keys from a YAML file.",
    "--cores N": "Use so many cores. The default is all.",
    "--dry-run": "List the jobs that would run, and run none.",
    "--profile FOLDER": "Take options from a profile. profiles/slurm sends the jobs to a cluster.",
    "--full-output": "Show all of Snakemake's output, which otherwise goes only to .snakemake/log.",
}


def run_help() -> str:
    keys = {key: Config.model_fields[key].description or "" for key in MAIN_KEYS}
    others = ", ".join(sorted(Config.model_fields.keys() - keys.keys()))
    paragraphs = [
        USAGE,
        _section("keys", keys | {"and also": f"{others}. See docs/configuration.md."}),
        _section("targets", TARGETS),
        _section("options", OPTIONS),
        "Snakemake runs the jobs, and any of its other options may be given too: see `snakemake --help`.",
    ]
    return "\n\n".join(paragraphs)


def _section(title: str, meanings: dict[str, str]) -> str:
    entries = (
        textwrap.fill(
            meaning, WIDTH, initial_indent=f"  {name}".ljust(INDENT + 1), subsequent_indent=" " * (INDENT + 1)
        )
        for name, meaning in meanings.items()
    )
    return "\n".join([f"{title}:", *entries])
