"""What a typed query finds: words by their beginnings, abbreviations, initials and near spellings."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from reviews.names import search_key

T = TypeVar("T")

# Any form in a row finds all of them. A name is also found by its initials, which need no row here.
ABBREVIATIONS = [
    [search_key(form) for form in forms]
    for forms in (
        ("Advanced Dungeons & Dragons", "Advanced D&D", "AD&D", "ADnD"),
        ("Dungeons & Dragons", "D&D", "DnD"),
        ("Tunnels & Trolls", "T&T", "TnT"),
        ("Chivalry & Sorcery", "C&S"),
        ("Villains & Vigilantes", "V&V"),
        ("Strategy & Tactics", "S&T"),
        ("RuneQuest", "RQ"),
        ("science fiction", "sci-fi", "scifi", "SF"),
        ("role-playing", "roleplaying", "RPG", "RPGs", "FRP"),
        ("play-by-mail", "PBM"),
        ("World War II", "Second World War", "WWII", "WW2"),
    )
]
_ALSO_FINDS = {"d and d": ["ad and d"]}
_SMALL_WORDS = {"a", "an", "and", "at", "for", "in", "of", "on", "the", "to"}
_LETTER_PAIR = re.compile(r"\b[^\W\d] and [^\W\d]\b")
_LONG_WORD, _VERY_LONG_WORD = 6, 9


class Query:
    """`texts` is all that will be searched: each is made of `search_key`s, with " | " between them."""

    def __init__(self, typed: str, texts: Iterable[str]) -> None:
        key = search_key(typed)
        self._initials = re.sub(r"^(\w) and (\w)$", r"\1&\2", key)
        # Each term is a pattern for it as typed, and one that also takes near spellings.
        self._terms: list[tuple[re.Pattern[str], re.Pattern[str]]] = []
        self.near_words: list[str] = []
        for forms in ABBREVIATIONS:
            key, found = re.subn(_phrases(forms), " ", key)
            if found:
                self._add(_phrases([*forms, *(more for form in forms for more in _ALSO_FINDS.get(form, ()))]))
        for pair in _LETTER_PAIR.findall(key):
            self._add(_phrases([pair]))
        words = list(dict.fromkeys(_LETTER_PAIR.sub(" ", key).split()))
        everything = " | ".join(texts)
        vocabulary = sorted(set(everything.split()))
        for word in [word for word in words if word not in _SMALL_WORDS] or words:
            as_typed = _word_pattern(word)
            near = _near_words(word, vocabulary, is_known=bool(re.search(as_typed, everything)))
            self.near_words += near
            self._add(as_typed, near)

    def _add(self, as_typed: str, near: Sequence[str] = ()) -> None:
        loose = "|".join([as_typed, *(rf"\b{re.escape(word)}s?\b" for word in near)])
        self._terms.append((re.compile(as_typed), re.compile(loose)))

    def distance(self, text: str) -> int | None:
        """0 for a match as typed, 1 for one by initials or a near spelling, and None for no match."""
        if self._terms and all(loose.search(text) for _, loose in self._terms):
            return int(not all(exact.search(text) for exact, _ in self._terms))
        could_be_initials = 3 <= len(self._initials) <= 6 and " " not in self._initials
        return 1 if could_be_initials and _has_initials(text, self._initials) else None

    def is_whole_name(self, names: str) -> bool:
        """Whether one of the names is what was asked for and no more: Traveller, and not Deluxe Traveller."""
        for name in names.split(" | "):
            rest = name
            for _, loose in self._terms:
                rest = loose.sub("", rest, count=1)
            if self.distance(name) is not None and set(rest.split()) <= _SMALL_WORDS:
                return True
        return False

    def among(self, items: Iterable[T], text_of: Callable[[T], str]) -> list[T]:
        """The items that match, with those that match as typed first."""
        found = [(far, item) for item in items if (far := self.distance(text_of(item))) is not None]
        return [item for _, item in sorted(found, key=lambda pair: pair[0])]


def _phrases(forms: Iterable[str]) -> str:
    return rf"\b(?:{'|'.join(map(re.escape, forms))})\b"


def _word_pattern(word: str) -> str:
    """A short word must begin a word. Others may be inside one, and a long one may span a space."""
    if len(word) >= _LONG_WORD:
        return " ?".join(map(re.escape, word))
    return re.escape(word) if len(word) > 4 or not word.isascii() else rf"\b{re.escape(word)}"


def _near_words(word: str, vocabulary: list[str], *, is_known: bool) -> list[str]:
    """A word that is there is taken as meant, unless it is long: Sorceror and Sorcerer both appear."""
    if len(word) < (_LONG_WORD + 2 if is_known else 4) or not word.isalpha():
        return []
    slips = 2 if len(word) >= _VERY_LONG_WORD and not is_known else 1
    found = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None)
    # One changed letter makes another word of a short one, so only swapped letters count there: "orge".
    return [
        other
        for other, _, _ in found
        if word not in other and (len(word) > 4 or sorted(other) == sorted(word))
    ]


def _has_initials(text: str, initials: str) -> bool:
    """Of any name in the text: "ept" for Empire of the Petal Throne, "f&m" for Fire & Movement."""
    for words in map(str.split, text.split("|")):
        if len(initials) <= len(words) <= 7 and initials in (
            "".join("&" if word == "and" else word[0] for word in words),
            "".join(word[0] for word in words if word not in _SMALL_WORDS),
        ):
            return True
    return False
