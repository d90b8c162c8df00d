"""How many tracks of a corpus are found again when they are written as people write them.

python -m benchmarks.names RESULTS/corpora/full. Tracks are drawn evenly, so most are obscure. The variations and
the judge are written here without segue's keys, so that they cannot share their faults.
"""

import argparse
import random
import re
import time
import unicodedata
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.sources.exports import read_export
from segue.sources.matching import Matcher, Matches
from segue.sources.song_finder import MOST_HELPED_LINES

RELEASE = re.compile(r"(?i) (?:- |[(\[])[^()\[\]]*\b(?:remaster|live\b|version|edit\b|mix\b|remix|feat\.|acoustic).*")
PART = re.compile(r"(?i)\b(?:pt|part)\.? (\w+)|reprise")


def the(name: str) -> str:
    return name[4:] if name.startswith("The ") else f"The {name}"


def other_and(name: str) -> str:
    return re.sub(r"(?i) (and|&|'?n'?) ", lambda word: " N' " if word[1].lower() == "and" else " and ", name)


def other_g(name: str) -> str:
    return re.sub(r"(?<=\w{3})in(g\b|'(?!\w))", lambda ending: "in'" if ending[1] == "g" else "ing", name)


def unpunctuated(name: str) -> str:
    spelled = re.sub(r"(?<=\w)!(?=[a-z])", "i", re.sub(r"\$(?!\d)", "s", name))
    return " - ".join(re.sub(r"[^\w\s]", "", piece).strip() or piece for piece in spelled.split(" - "))


def plain(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)).lower()


VARIATIONS = {
    "no version": lambda artist, title, guest: (artist, RELEASE.sub("", title)),
    "no leading bracket": lambda artist, title, guest: (artist, re.sub(r"^\([^)]*\) (?=\w)", "", title)),
    "The": lambda artist, title, guest: (the(artist), title),
    "and": lambda artist, title, guest: (other_and(artist), other_and(title)),
    "-ing": lambda artist, title, guest: (other_g(artist), other_g(title)),
    "punctuation": lambda artist, title, guest: (unpunctuated(artist), unpunctuated(title)),
    "case and accents": lambda artist, title, guest: (plain(artist), plain(title)),
    "second-listed artist": lambda artist, title, guest: (guest + artist, title),
}


def varied(artist: str, title: str, guest: str, rng: random.Random) -> tuple[str, list[str]]:
    """The line with at least one variation: each that changes it has an even chance."""
    guest, applied = guest + rng.choice([" & ", ", ", " feat. ", " x "]), []
    while not applied:
        for name, vary in VARIATIONS.items():
            if rng.random() < 0.5 and (changed := vary(artist, title, guest)) != (artist, title):
                (artist, title), applied = changed, [*applied, name]
    return f"{artist} - {title}", applied


def mistyped(name: str, rng: random.Random) -> str:
    at = rng.choice([at for at, letter in enumerate(name) if letter.isalpha()] or [0])
    slips = ["", name[at] * 2, rng.choice("abcdefghijklmnopqrstuvwxyz")]
    return name[:at] + rng.choice(slips) + name[at + 1 :]


def song(track: dict) -> tuple:
    """The judge: tracks are one song if they agree in artist, part, and title up to its version."""
    names = (track["artist"], RELEASE.sub("", track["name"]))
    return *(re.sub(r"\W", "", plain(name)) for name in names), *PART.findall(track["name"].lower())


def matched(matcher: Matcher, lines: list[str]) -> Matches:
    quoted = "".join(f"{number}. {line}\n" for number, line in enumerate(lines, 1))
    matches = matcher.match(read_export(quoted.encode()))
    assert len(matches.seeds) == len(lines), "a line was not read as a track"
    return matches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--lines", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list the lines that fail")
    options = parser.parse_args()
    corpus, rng = Corpus.load(options.corpus), random.Random(options.seed)
    table = corpus.describe_tracks(np.arange(len(corpus.track_counts)))
    named = table.filter(pl.col("artist", "name").str.strip_chars().fill_null("").pipe(pl.min_horizontal) != "")
    tracks = named.sample(min(options.lines, len(named)), seed=options.seed).to_dicts()
    guests = named["artist"].sample(len(tracks), with_replacement=True, seed=options.seed + 1)
    lines, applied = zip(
        *(varied(t["artist"], t["name"], g, rng) for t, g in zip(tracks, guests, strict=True)), strict=True
    )
    print("variations:", dict(Counter(name for names in applied for name in names)))

    def judge(label: str, hoped: str, matches: Matches) -> None:
        verdicts = Counter()
        for track, seed in zip(tracks, matches.seeds, strict=True):
            found = table.row(seed.track, named=True) if seed.track >= 0 else None
            verdict = "none" if not found else "right" if song(found) == song(track) else "wrong"
            verdicts[verdict] += 1
            if options.show and verdict != hoped:
                print(
                    f"  {verdict}: {seed.wanted.text!r} for {track['name']!r}:",
                    found and (found["artist"], found["name"]),
                )
        print(
            f"{label}:", ", ".join(f"{n} {verdict} ({n / len(tracks):.2%})" for verdict, n in sorted(verdicts.items()))
        )

    matcher, started = Matcher(corpus), time.process_time()
    judge("varied", "right", matched(matcher, list(lines)))
    print(f"{time.process_time() - started:.2f} CPU s")

    # Whatever such a line finds is another song, or a version that the judge does not know for one.
    songs = set(map(song, tracks))
    kin = named.filter(pl.col("artist").is_in([track["artist"] for track in tracks]))
    gone = pl.col("track").is_in([track["track"] for track in kin.iter_rows(named=True) if song(track) in songs])
    lacking = replace(corpus, tracks=corpus.tracks.with_columns(name=pl.when(~gone).then("name")))
    judge("with those songs taken out of the corpus", "none", matched(Matcher(lacking), list(lines)))

    some = tracks[:MOST_HELPED_LINES]
    for field in ("artist", "name"):
        typed = [track | {field: mistyped(track[field], rng) or "x"} for track in some]
        matches = matched(matcher, [f"{track['artist']} - {track['name']}" for track in typed])
        offered = [
            [seed.track] * (seed.track >= 0) + near
            for seed, near in zip(matches.seeds, matches.near_misses, strict=True)
        ]
        hits = sum(song(track) in map(song, table[ids].to_dicts()) for track, ids in zip(some, offered, strict=True))
        print(f"a typo in the {field}: the song is found or offered for {hits} of {len(some)}")


if __name__ == "__main__":
    main()
