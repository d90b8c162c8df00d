"""The forms in which titles and names are compared. Each function takes a column of text, or an expression.

words        what a title says          "Don't Stop 🔥🔥"           dont, stop, 🔥, 🔥
name_words   what people type for it    "P!nk & Beyoncé"            pink, and, beyonce
name_key     one name, however spelled  "AC/DC"                     acdc
loose_key    and however remembered     "The Rolling Stones"        rollinstones
song_key     one song, in any version   "Cherry Wine - Live"        cherrywine
"""

import polars as pl

# Apostrophes lie within a word, and U+FE0F only asks for an emoji's coloured form.
SILENT_MARKS = "['\u2019\ufe0f]"
ACCENTS = "[\u0300-\u036f]"
RESPELLINGS = {
    **dict.fromkeys(["'n'", "\u2019n\u2019", "&", "+"], " and "),
    **{f"{note}{sign}": f"{note} sharp " for note in "acdfg" for sign in "#♯"},
    **{"♭": " flat ", "$": "s", "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"},
    **{"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "\u03c2": "\u03c3"},
}
CONSONANT = "[b-df-hj-np-tv-xz]"
# The regex engine is many times slower at Unicode's word boundary than at ASCII's.
EDGE = r"(?-u:\b)"

DASH = r"\s[-\u2013\u2014]\s"
GUESTS = r"[\s(\[](?:feat\.?|ft\.|ft|featuring)\s[^\t()\[\]]*[)\]]?"
# A bracket, or the text after a dash, names a version if it holds one of these words.
VERSION_WORDS = (
    r"live|vivo|directo|unplugged|sessions?|concert|performance|record(?:ed|ing)|rerecorded|take|outtake|demo"
    r"|remaster[a-z]*|master(?:ed)?|mono|stereo|(?:19|20)[0-9]{2}|versi[oó]ne?|versão|ver|edit|edited|edition|cut|extended"
    r"|(?:re)?mix(?:ed)?|rmx|dub|vip|rework|flip|bootleg|redux|radio|single|album|lp|bonus|original|deluxe"
    r"|ac(?:ou|u|ú)stic[ao]?|stripped|instrumental|karaoke|a ?cappella|explicit|clean|dirty|slowed|sped up"
    r"|with|prod|from|soundtrack|official|video|audio|lyrics?|visuali[sz]er|hd|hq"
)
# They are flagged in a pass of their own: one pattern for the word and its bracket runs ten times slower.
FLAG = "\x01"
VERSION = rf"[(\[][^()\[\]]*{FLAG}[^()\[\]]*[)\]]|\t[^\t(\[]*{FLAG}[^\t(\[]*"
# A composer has many pieces of such a name, so the film that one is from belongs to its title.
CUE = r"^((?:(?:main|end|love|opening) )?(?:titles?|credits|theme)|overture|prologue|finale|suite)[\s(\[]+from"
# One with a digit may number a movement or an episode, so it is no mere subtitle.
SUBTITLE = r"[(\[][^()\[\]\d]*[)\]]|\t[^\t\d]*$"
# These make another piece of music, even where they stand among a version's words.
PART = (
    rf"{EDGE}(?:(?:pt|parte?)\.? ?(?:[0-9]+|[ivx]+|one|two|three)|ii|iii|iv|reprise|interlude|skit|intro|outro){EDGE}"
)
PART_NUMBERS = {" one": "1", " two": "2", " three": "3", " iv": "4", " iii": "3", " ii": "2", " i ": "1"}


def lowered[Texts: (pl.Series, pl.Expr)](texts: Texts) -> Texts:
    """Lower case, with Unicode's variants of a character, such as full-width letters, made one."""
    return texts.str.normalize("NFKC").str.to_lowercase()


def words[Texts: (pl.Series, pl.Expr)](texts: Texts) -> Texts:
    """Each text's words in lower case, as a list. An emoji or another symbol is a word; punctuation is none."""
    return lowered(texts).str.replace_all(SILENT_MARKS, "").str.extract_all(r"\w+|[^\w\s\p{P}]")


def name_words[Texts: (pl.Series, pl.Expr)](names: Texts) -> Texts:
    """Each name's words in plain letters, as a list. Initials make one word, and emoji are kept."""
    joined = _respelled(names).str.replace_all(rf"{EDGE}([a-z])\.", "$1")
    return joined.str.extract_all(r"[\p{L}\p{N}\p{M}]+|\p{So}")


def name_key[Texts: (pl.Series, pl.Expr)](names: Texts) -> Texts:
    """A name without case, accents, spaces and punctuation, unless nothing else is left of it."""
    return _closed_up(_spaced(names), names)


def loose_key[Texts: (pl.Series, pl.Expr)](names: Texts) -> Texts:
    """A `name_key` that also passes over "the", "and" or "n'", and the "g" of "-ing"."""
    spaced = _spaced(names).str.replace_all(r"^ *the +([^ ])| (?:(?:and|n|the) +)+([^ ])| {2,}the *$", " $1$2")
    # "Sing" and "king" have no vowel before their ending, and stay apart from "sin" and "kin".
    return _closed_up(spaced.str.replace_all(r"([aeiouy][a-z]*in)g(?: |$)", "$1"), names)


def song_key[Texts: (pl.Series, pl.Expr)](titles: Texts, subtitles: bool = True) -> Texts:
    """A `loose_key` that is equal for the releases and versions of a song. Compare it within one artist.

    "Part 2" or "Reprise" makes another song. So does a subtitle, as in "Legions (War)", unless `subtitles` is off.
    """
    marked = titles.str.to_lowercase().str.replace_all(DASH, "\t").str.replace_all(GUESTS, " ")
    marked = marked.str.replace(CUE, "$1 from")
    parts = " " + marked.str.extract_all(PART).list.join(" ").str.replace_all(r"pt\.?|parte?", " ") + " "
    flagged = marked.str.replace_all(PART, "").str.replace_all(f"{EDGE}(?:{VERSION_WORDS}){EDGE}", f"$0{FLAG}")
    main = flagged.str.replace_all(VERSION, " ")
    if not subtitles:
        main = main.str.replace_all(SUBTITLE, " ")
    song = main + " " + parts.str.replace_many(PART_NUMBERS, leftmost=True)
    # A title that is all brackets, such as "(Untitled)", keeps them.
    return loose_key(song.str.strip_chars().replace("", None).fill_null(titles))


def _respelled[Texts: (pl.Series, pl.Expr)](names: Texts) -> Texts:
    letters = names.str.normalize("NFKD").str.to_lowercase().str.replace_many(RESPELLINGS)
    bare = letters.str.replace_all(f"{ACCENTS}|{SILENT_MARKS}", "")
    return bare.str.replace_all(f"({CONSONANT})!({CONSONANT})", "${1}i$2")


def _spaced[Texts: (pl.Series, pl.Expr)](names: Texts) -> Texts:
    return _respelled(names).str.replace_all(r"[^\p{L}\p{N}\p{M} ]", " ")


def _closed_up[Texts: (pl.Series, pl.Expr)](spaced: Texts, names: Texts) -> Texts:
    key = spaced.str.replace_all(" ", "", literal=True)
    return key.replace("", None).fill_null(names.str.strip_chars())
