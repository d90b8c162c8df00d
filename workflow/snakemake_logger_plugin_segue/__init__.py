"""`snakemake --logger segue`, which `segue run` turns on. Snakemake finds a plugin by its package's name."""

from segue.pipeline.logger import LogHandler

__all__ = ["LogHandler"]
