"""Titles that follow a playlist's taste, spelt in the many ways that people spell them."""

from random import Random

import numpy as np

from segue.sources.demo import words
from segue.sources.demo.universe import Keys

PERSONAL = [word.lower() for word in (*words.NOUNS, *words.ADJECTIVES, *words.FIRST_NAMES)]


def draw_titles(rng: np.random.Generator, tastes: Keys) -> list[str]:
    random = Random(int(rng.integers(2**63)))
    return [_title(random, *taste) for taste in tastes.T.tolist()]


def _title(random: Random, genre: int, style: int, era: int, mood: int) -> str:
    def common(choices: list[str]) -> str:
        return choices[int(len(choices) * random.random() ** 2)]

    emoji = random.choice(words.MOOD_EMOJI[mood]) * random.randint(1, 3)
    if random.random() < 0.012:
        return emoji
    of_genre = common(words.GENRES[genre].titles)
    of_mood, of_era = common(words.MOODS[mood].titles), common(words.ERA_TITLES[era])
    subjects = [of_genre, words.GENRES[genre].styles[style], of_mood, of_era, common(words.PLAIN_TITLES)]
    subject = random.choices([*subjects, common(PERSONAL)], [24, 8, 32, 12, 8, 16])[0]
    phrases = [subject, f"{subject} {common(words.TITLE_NOUNS)}", f"{of_mood} {of_genre}", f"{of_era} {of_genre}"]
    phrase = random.choices([*phrases, f"{common(PERSONAL)} {of_genre}"], [58, 24, 8, 4, 6])[0]
    spell = random.choices([str.title, str.lower, str.capitalize, str.upper], [50, 36, 9, 5])[0]
    return spell(phrase) + random.choices(["", common(words.TITLE_MARKS), emoji], [88, 9, 3])[0]
