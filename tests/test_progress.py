import os
import subprocess
import sys

import pytest

SHOW = "from segue import progress as p; p.QUIET_SECONDS = 0; assert list(p.progress(range(3), {!r})) == [0, 1, 2]"


@pytest.mark.parametrize(
    ("name", "variables", "shown"), [("work", {}, True), (None, {}, False), ("work", {"TQDM_DISABLE": "1"}, False)]
)
def test_a_bar_needs_a_name_and_gives_way_to_the_brief_terminal(name, variables, shown):
    environment = {key: value for key, value in os.environ.items() if key != "TQDM_DISABLE"} | variables
    done = subprocess.run([sys.executable, "-c", SHOW.format(name)], env=environment, capture_output=True, check=True)
    assert bool(done.stderr) == shown
