"""The genres, moods and eras of the invented music, and the words that name it."""

from typing import NamedTuple


class Genre(NamedTuple):
    """`sound` is the mean danceability, energy, speechiness, acousticness, instrumentalness and valence."""

    name: str
    share: float
    sound: tuple[float, ...]
    styles: list[str]
    titles: list[str]


class Mood(NamedTuple):
    """`energy` and `valence` shift the genre's, in log odds."""

    share: float
    energy: float
    valence: float
    titles: list[str]


def _list(text: str) -> list[str]:
    return text.split(", ")


STYLES_PER_GENRE = 5
GENRES = [
    Genre(
        "hip hop",
        0.21,
        (0.75, 0.65, 0.2, 0.14, 0.01, 0.5),
        _list("southern hip hop, gangster rap, conscious hip hop, east coast hip hop, underground hip hop"),
        _list("rap, hip hop, bars, trap, beats, hood"),
    ),
    Genre(
        "rock",
        0.2,
        (0.5, 0.74, 0.05, 0.12, 0.04, 0.52),
        _list("modern rock, classic rock, indie rock, hard rock, garage rock"),
        _list("rock, alternative, indie, guitars, rock on, alt"),
    ),
    Genre(
        "pop",
        0.13,
        (0.66, 0.68, 0.06, 0.17, 0.01, 0.54),
        _list("dance pop, indie pop, electropop, k-pop, art pop"),
        _list("pop, hits, sing along, bops, top 40, radio"),
    ),
    Genre(
        "country",
        0.12,
        (0.57, 0.66, 0.04, 0.26, 0.01, 0.56),
        _list("country road, contemporary country, outlaw country, texas country, bluegrass"),
        _list("country, boots, yeehaw, tailgate, backroads, nashville"),
    ),
    Genre(
        "electronic",
        0.11,
        (0.66, 0.8, 0.07, 0.06, 0.3, 0.38),
        _list("electro house, deep house, dubstep, trance, minimal techno"),
        _list("edm, electronic, rave, house, bass, drops"),
    ),
    Genre(
        "latin",
        0.07,
        (0.73, 0.73, 0.09, 0.22, 0.01, 0.7),
        _list("reggaeton, trap latino, salsa, bachata, cumbia"),
        _list("spanish, latin, fiesta, español, música, baile"),
    ),
    Genre(
        "metal",
        0.06,
        (0.4, 0.92, 0.09, 0.02, 0.12, 0.3),
        _list("alternative metal, metalcore, death metal, thrash metal, doom metal"),
        _list("metal, heavy, headbang, mosh, riffs, rage"),
    ),
    Genre(
        "reggae",
        0.035,
        (0.76, 0.6, 0.12, 0.16, 0.03, 0.76),
        _list("roots reggae, dancehall, reggae fusion, dub, ska"),
        _list("reggae, island, irie, rasta, one love, jamaica"),
    ),
    Genre(
        "blues",
        0.035,
        (0.55, 0.48, 0.05, 0.48, 0.06, 0.58),
        _list("electric blues, chicago blues, delta blues, texas blues, soul blues"),
        _list("blues, bluesy, whiskey, juke joint, slide, crossroads"),
    ),
    Genre(
        "classical",
        0.03,
        (0.28, 0.14, 0.04, 0.93, 0.85, 0.18),
        _list("early romantic era, baroque, classical piano, opera, contemporary classical"),
        _list("classical, piano, orchestra, instrumental, strings, クラシック"),
    ),
]
MOODS = [
    Mood(0.3, -0.7, 0.0, _list("chill, relax, study, sleep, mellow, calm, coffee, sunday, lazy, 잔잔한")),
    Mood(0.3, 0.3, 0.8, _list("party, summer, happy, road trip, dance, beach, wedding, pregame, fun, лето")),
    Mood(0.24, 0.9, 0.0, _list("workout, gym, running, hype, lit, pump up, turn up, game day, power, cardio")),
    Mood(0.16, -0.4, -0.9, _list("feels, sad, rainy day, slow, love, late night, breakup, fall, moody, alone")),
]
MOOD_EMOJI = ["😌🌙☕🌊", "🎉🌞💃🌴", "🔥💪🏃⚡", "💔😢🥀💙"]
ERA_SHARES = [0.58, 0.27, 0.15]
ERA_TITLES = [
    _list("new, 2017, 2016, current, fresh, 2015"),
    _list("throwback, 2000s, tbt, 90s, high school, nostalgia"),
    _list("oldies, classics, 80s, old school, 70s, 60s"),
]
PLAIN_TITLES = _list("music, favorites, my playlist, good stuff, random, car, stuff, everything, june, october")
TITLE_NOUNS = _list("music, mix, songs, vibes, playlist, jams, tunes, time, list, favorites, mood, 2")
TITLE_MARKS = [" ", "!", ".", "!!", "...", "!!!", " :)", "~", "?", "*"]

ADJECTIVES = _list(
    "Amber, Bitter, Blue, Borrowed, Bright, Broken, Burning, Careless, Cold, Copper, Crooked, Distant, Dusty, Early, "
    "Electric, Empty, Endless, Faded, Foolish, Frozen, Gentle, Golden, Hidden, Hollow, Honest, Hungry, Last, Little, "
    "Lonely, Lost, Lucky, Midnight, Naïve, Neon, Northern, Open, Pale, Paper, Quiet, Restless, Rolling, Scarlet, "
    "Secret, Silver, Sleepless, Sweet, Tender, Velvet, Wandering, Wild"
)
NOUNS = _list(
    "Anchor, Arrow, Avenue, Balloon, Bridge, Café, Candle, Canyon, Carousel, Circus, Comet, Compass, Corazón, Crown, "
    "Desert, Diamond, Echo, Engine, Feather, Fever, Garden, Ghost, Harbour, Heart, Highway, Honey, Horizon, Island, "
    "Lantern, Letter, Machine, Mañana, Meadow, Mirror, Moon, Morning, Mountain, Ocean, Orchard, Parade, Promise, "
    "Raven, River, Satellite, Shadow, Signal, Sparrow, Station, Storm, Thunder, Tiger, Valley, Window, Winter, Wolf"
)
ENDINGS = [
    *[""] * 14,
    *_list(" Again,  Tonight,  No. 2,  (Live),  - Remastered,  (Acoustic),  - Radio Edit"),
    ", Pt. 1",
    ' (From "Home")',
    " (夜)",
]
FIRST_NAMES = _list(
    "Ada, Amara, André, Anouk, Björn, Bo, Carmen, Cass, Cleo, Dara, Dex, Eli, Esmé, Ezra, Faye, Finn, Gus, Hana, Ida, "
    "Inés, Ivo, Jada, Joaquín, Juno, Kai, Kofi, Lars, Lena, Lou, Mae, Milo, Nadia, Nico, Noor, Odell, Omar, Pia, "
    "Quinn, Remy, Rosa, Sami, Søren, Tess, Theo, Uma, Vera, Wade, Yuki, Zeke, Zoë"
)
NAME_STARTS = _list(
    "Ash, Bel, Black, Bran, Cal, Cor, Dal, Dun, El, Fair, Fen, Gal, Hal, Har, Kel, Kin, Lan, Lind, Mar, Mor, Nor, "
    "Oak, Pen, Quin, Red, Ros, Sal, Stan, Tal, Thorn, Val, Wes, Whit, Win, Yar, Zan"
)
NAME_ENDS = _list(
    "berg, bourne, by, croft, dale, den, dez, field, ford, gren, hart, ini, lock, low, mont, more, ov, quist, rick, "
    "son, ström, ton, vale, well, wick, wood"
)
