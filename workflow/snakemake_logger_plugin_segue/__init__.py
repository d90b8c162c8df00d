"""`snakemake --logger segue`, which `segue run` turns on. Snakemake finds a plugin by its package's name.

Every Snakemake imports this package as it starts. So it must not import segue, or the installed library would take
the place of the one beside a clone's Snakefile.
"""

from snakemake_logger_plugin_segue.handler import LogHandler

__all__ = ["LogHandler"]
