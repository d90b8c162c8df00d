"""Loanwords and names in other scripts, found by their sound: "컨트리" is country, and "джаз" is jazz."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import log

from rapidfuzz.distance import Indel

from segue.titles.encoder import extra

# Applied in order to Latin letters. They make one of the sounds that a borrowing language or its romanisation mixes.
SOUNDS = [
    ("^ph|(?<=[^a-z])ph", "p"),
    (r"[^a-z]", ""),
    # Korean puts "eu" between consonants, and spells with two letters what English spells with one.
    ("eu", ""),
    ("eo", "o"),
    ("ae", "a"),
    ("dzh|ch|sh|th|c(?=[eiy])|[jz]", "s"),
    ("x", "ks"),
    ("[cgq]", "k"),
    ("[bfv]", "p"),
    ("d", "t"),
    ("(?<=[aeiou])r(?![aeiouyr])|(?<=..[^aeiou])e$", ""),
    ("l", "r"),
    ("y", "i"),
    ("w", "u"),
    (r"(.)\1+", r"\1"),
]
LEAST_LIKENESS, COMMONNESS = 0.8, 0.05
FEWEST_CONSONANTS = 2


def sound_of(text: str) -> str:
    sound = extra("anyascii").anyascii(text).lower()
    for change in SOUNDS:
        sound = re.sub(*change, sound)
    return sound


def is_in_another_script(text: str) -> bool:
    return any(letter.isalpha() and letter > "\u036f" and not "\u1e00" <= letter <= "\u1eff" for letter in text)


@dataclass(frozen=True)
class Sounds:
    """Texts in Latin letters by their consonants, each with its sound and its number of playlists."""

    texts: dict[str, list[tuple[str, str, int]]]

    @staticmethod
    def of(counted: Iterable[tuple[str, int]]) -> Sounds:
        texts = defaultdict(list)
        for text, playlists in counted:
            if (
                re.fullmatch("[a-z ]+", text)
                and len(consonants := _consonants(sound := sound_of(text))) >= FEWEST_CONSONANTS
            ):
                texts[consonants].append((text, sound, playlists))
        return Sounds(dict(texts))

    def like(self, text: str) -> str | None:
        """The text with the same consonants whose vowels fit best. A common one needs to fit less well."""
        sound = sound_of(text)
        scored = [
            (Indel.normalized_similarity(sound, other) + COMMONNESS * log(playlists), known)
            for known, other, playlists in self.texts.get(_consonants(sound), [])
        ]
        likeness, best = max(scored, default=(0, None))
        return best if likeness >= LEAST_LIKENESS else None


def _consonants(sound: str) -> str:
    return re.sub("[aeiou]", "", sound)
