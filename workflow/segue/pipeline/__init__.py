"""What the workflow needs beside the library. `SNAKEFILE` is the file that another workflow imports."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel carries the workflow inside the package; in a checkout the package lies inside the workflow.
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parent.parent
SNAKEFILE = str(ROOT / "Snakefile")
