"""`segue recommend`: a whole table of playlists."""

import sys
from argparse import Namespace

from segue.app.advisor import SYNTHETIC
from segue.app.formats import tell
from segue.app.results import find_results, loading
from segue.errors import InputError
from segue.recommender import load
from segue.recommending import RULE_KEYS
from segue.recommending.output import check_output, write_csv, write_table
from segue.sources.tables.settings import ReadSettings


def main(options: Namespace) -> None:
    results, output = find_results(options.results), options.output and options.output.expanduser()
    if output:
        check_output(output)
        for given in filter(None, (options.file, options.exclude, options.only)):
            if output.resolve().is_relative_to(given.expanduser().resolve()):
                raise InputError(f"{output} would be written over the input {given}; name another file")
    with loading(results):
        model = load(results, options.method, trust=options.trust)
    settings = {key: getattr(options, key) for key in (*RULE_KEYS, *ReadSettings.model_fields)}
    batches = model.recommend_in_batches(options.file, options.n, **settings | {"columns": dict(options.columns)})
    if synthetic := model.corpus.origin.synthetic:
        tell(SYNTHETIC)
    if not output:
        write_csv(batches, sys.stdout.buffer, synthetic)
        return
    try:
        write_table(batches, output, synthetic)
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror or error}") from None
