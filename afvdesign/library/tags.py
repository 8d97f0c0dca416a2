"""Tags are typed with commas between them, and kept in lower case so that "Scout" and "scout" are one."""

import unicodedata

MAX_TAGS = 12
MAX_TAG_LENGTH = 30


def as_tag(text: str) -> str:
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") or c == "," else c for c in text)
    return " ".join(unicodedata.normalize("NFC", printable.lower()).split())


def parse_tags(text: str) -> tuple[str, ...]:
    """Raises ValueError with a message for the user."""
    tags = sorted({as_tag(part) for part in text.replace(";", ",").split(",")} - {""})
    if len(tags) > MAX_TAGS:
        raise ValueError(f"A vehicle can have {MAX_TAGS} tags; this is {len(tags)}.")
    for tag in tags:
        if len(tag) > MAX_TAG_LENGTH:
            raise ValueError(
                f"“{tag[:MAX_TAG_LENGTH]}…” is over {MAX_TAG_LENGTH} characters. Put commas between tags."
            )
    return tuple(tags)
