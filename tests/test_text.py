import subprocess
import sys

import polars as pl
import pytest

from segue import text


def keys(function, *names):
    return function(pl.Series(names, dtype=pl.String)).to_list()


def test_words_keep_accents_and_emoji():
    assert keys(text.words, "Don\u2019t STOP, Café🔥❤\ufe0f", "...", None) == [
        ["dont", "stop", "café", "🔥", "❤"],
        [],
        None,
    ]


def test_name_words_are_what_people_type():
    assert keys(text.name_words, "P!nk & MØ", "Mr.Brightside in the U.S.A.🔥") == [
        ["pink", "and", "mo"],
        ["mr", "brightside", "in", "the", "usa", "🔥"],
    ]


@pytest.mark.parametrize(
    ("function", "names"),
    [
        (text.name_key, ["AC/DC", "acdc", "AC-DC", "\uff21\uff23 DC"]),
        (text.name_key, ["A$AP Rocky", "asap rocky"]),
        (text.name_key, ["Panic! At The Disco", "panic at the disco"]),
        (text.name_key, ["Røyksopp", "Röyksopp", "ROYKSOPP"]),
        (text.loose_key, ["Guns N' Roses", "Guns and Roses", "guns & roses", "Guns'n'Roses"]),
        (text.loose_key, ["The Beatles", "Beatles", "Beatles, The"]),
        (text.loose_key, ["Florence + The Machine", "Florence and the Machine"]),
        (text.loose_key, ["Livin' On A Prayer", "Living on a Prayer"]),
        (text.song_key, ["Cherry Wine", "Cherry Wine - Live", "Cherry Wine (feat. Ann) [Bo Remix] - 2011 Remaster"]),
        (text.song_key, ["Halo", "Halo ft. Boyz II Men", "Halo (Official Video)", "Halo - Versión Acústica"]),
        (text.song_key, ["Wall, Pt. 2", "Wall (Part II)", "Wall - Part Two / Live", "Wall 2"]),
    ],
)
def test_names_that_are_one(function, names):
    assert len(set(keys(function, *names))) == 1


@pytest.mark.parametrize(
    "titles",
    [
        ["Sing", "Sin"],
        ["Wall", "Wall (Pt. 1)", "Wall (Pt. 2)", "Wall - Part 3 / Live", "Wall (Reprise)", "Wall - Interlude"],
        ["Legions", "Legions (War)", "Legions (Aftermath)", "Legions - Gym - Live"],
        ["Live Forever", "Live", "Forever", "(Mono)", "[Demo]"],
        ['Main Titles - From "Dusk" Soundtrack', 'Main Titles (From "Dawn")', 'Main Titles - From "Noon"'],
        ["Prelude in C Minor", "Prelude in C# Minor"],
        ["???", "!!!", "🔥", "The", "And"],
        ["かき", "かぎ"],
    ],
)
def test_songs_that_differ(titles):
    assert len(set(keys(text.song_key, *titles))) == len(titles)


def test_a_song_without_its_subtitles():
    titles = pl.Series(["(I Can't Get No) Satisfaction - Mono", "Suite - 2. Air", "Prey (Reprise)", "(Untitled)", None])
    expected = ["satisfaction", "suite2air", "preyreprise", "untitled", None]
    assert text.song_key(titles, subtitles=False).to_list() == expected
    assert pl.select(text.song_key(pl.lit(titles), subtitles=False)).to_series().to_list() == expected


def test_it_imports_nothing_heavy():
    script = "import sys, segue.text; sys.exit(bool({'numba', 'nltk', 'scipy', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
