import unicodedata


def fold(text: str) -> str:
    """Text as searches compare it: no case, no accents, single spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    kept = (c for c in letters if c != "\0" and unicodedata.category(c) not in ("Mn", "Cs"))
    return " ".join("".join(kept).casefold().split())


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
