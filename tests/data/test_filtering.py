from collections import Counter

import numpy as np
import pytest

from segue.data.filtering import clean, filtered
from segue.errors import InputError
from tests.support import corpus_of, random_playlists

LIMITS = {"least_playlists": 3, "shortest": 10, "longest": 5000}
HELD_OUT = {"test": 0.2, "validation": 0.1, "most": 5000}


def lists_of(rows):
    return [rows.row(i).tolist() for i in range(rows.height)]


@pytest.mark.parametrize("seed", range(3))
def test_each_step_agrees_with_a_naive_filter(seed):
    lists, titles = random_playlists(seed, 80, 300, 25)
    corpus = corpus_of(lists + [tracks[::-1] for tracks in lists[:20]], titles + titles[:20])
    stages = [dict(enumerate(lists_of(corpus.sequences)))]
    holders = Counter(track for tracks in stages[0].values() for track in set(tracks))
    stages.append({p: [t for t in tracks if holders[t] >= 3] for p, tracks in stages[-1].items()})
    stages.append({p: list(dict.fromkeys(tracks)) for p, tracks in stages[-1].items()})
    stages.append({p: tracks for p, tracks in stages[-1].items() if len(tracks) >= 4})
    stages.append({p: tracks for p, tracks in stages[-1].items() if len(tracks) <= 14})
    firsts = {frozenset(tracks): p for p, tracks in reversed(stages[-1].items())}
    stages.append({p: tracks for p, tracks in stages[-1].items() if p in firsts.values()})

    playlists, sequences, counts = clean(corpus, 3, 4, 14)

    assert dict(zip(playlists.tolist(), lists_of(sequences), strict=True)) == stages[-1]
    entries = [sum(map(len, stage.values())) for stage in stages]
    assert counts["playlists"].to_list() == list(map(len, stages))
    assert counts["tracks"].to_list() == [len(set().union(*stage.values())) for stage in stages]
    assert counts["entries_removed"].to_list() == [0, *-np.diff(entries)]
    assert (counts["entries_removed"][1:] > 0).all()


def test_the_three_parts_share_out_the_playlists():
    data = filtered(corpus_of(*random_playlists(0, 300, 200, 40)), LIMITS, HELD_OUT | {"most": 30}, 0)
    count = len(data.playlists)
    assert sorted([*data.training, *data.validation, *data.test]) == list(range(count))
    assert (len(data.test), len(data.validation), data.notes) == (30, count // 10, [])


def test_a_small_corpus_is_filtered_loosely_and_says_so():
    data = filtered(corpus_of([[1, 2], [3, 4], [5, 6, 7], [8]]), LIMITS, HELD_OUT, 0)
    assert data.playlists.tolist() == [0, 1, 2]
    assert "leaves only 0 playlists" in data.notes[0]


def test_too_few_playlists_are_refused():
    with pytest.raises(InputError, match="needs 3 different playlists"):
        filtered(corpus_of([[1, 2], [2, 1], [3, 4]]), LIMITS, HELD_OUT, 0)
