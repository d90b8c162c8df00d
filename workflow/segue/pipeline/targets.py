"""The targets of this run. Snakemake tells a workflow of them only after it has read all rules."""

import sys
from functools import cache
from pathlib import Path


@cache
def named_targets() -> frozenset[str]:
    """Those on the command line; none where Snakemake is driven through its API."""
    program = Path(sys.argv[0])
    if "snakemake" not in (program.stem, program.parent.name):
        return frozenset()
    from snakemake.cli import get_argument_parser

    return frozenset(get_argument_parser().parse_known_args()[0].targets or ())
