"""Ways to damage an input. Each returns the damaged copy, with words that say what was done."""

import io
import json
import re
from collections.abc import Callable, Iterator
from random import Random
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

Damaged = tuple[bytes, str]
Mutation = Callable[[Random, bytes], Damaged]

MARKUP = "\"'><script>odd()</script>"
# The first few find the most, so a short sweep tries them first.
ODD_TEXT = (
    *("a\0b", "9" * 30, "²", "", "-1", "x" * 20_000, MARKUP, "0", "nan", "9" * 5000, "2147483648", "1e999"),
    *(
        "٣",
        "999999",
        "1",
        "2",
        " ",
        "\ud800",
        "a\r\nb",
        "ﷺ" * 59,
        "İß" * 29,
        "😀",
        "1.5",
        "1e-400",
        "-inf",
        "1/0",
    ),
    *(
        "9223372036854775808",
        "1,000",
        "%",
        "{0}{x}%s",
        "../..",
        "//[",
        "=1+1",
        "\u0301",
        "\x1b\x7f\ufffe",
        "on",
    ),
    *("1 1", "1,1 1,1", "0,0 800,800", "1:1", "1-1", "999-9999", "1000", "100000"),
)
_ODD_VALUES: tuple[Any, ...] = (
    *(None, True, False, [], {}, [[]], [None], {"": {}}, 0, -1, 1, 2, 7, 13, 360, 1000, 10**5, 10**7),
    *(2**31, 2**63, -(2**63), 10**30, 10**400, 0.5, -0.0, 1e-320, 1e308, float("nan"), float("inf")),
)
_ODD_BYTES = (
    *(
        b"\0",
        b"\xff",
        b"\xff\xff\xff\x7f",
        b"\xef\xbb\xbf",
        b"\xed\xa0\x80",
        b'"',
        b"\\",
        b"\r",
        b"\n",
        b"\t",
    ),
    *(b",", b"-", b"[" * 2000, b"9" * 5000, b" " * 50_000, b"e999", b"<!DOCTYPE a [<!ENTITY b 'c'>]>"),
)
_ENCODINGS = ("utf-16", "utf-16-be", "utf-32", "utf-8-sig", "cp1252", "utf-7")
_WORD = re.compile(rb"[\w.?-]+")
_MOST_BYTES_ADDED = 200_000


def damage_bytes(rng: Random, data: bytes) -> Damaged:
    at = rng.randrange(len(data) + 1)
    end, odd = at + rng.choice((1, 2, 4, 16, 200)), rng.choice(_ODD_BYTES)
    match rng.randrange(7):
        case 0:
            return data[:at], f"cut at byte {at}"
        case 1:
            return data[:at] + data[end:], f"bytes {at}-{end} dropped"
        case 2:
            return data[:at] + data[at:end] * 500 + data[end:], f"bytes {at}-{end} repeated"
        case 3:
            return data[:at] + odd + data[at:], f"{odd[:20]!r} put in at byte {at}"
        case 4:
            return data[:at] + odd + data[at + len(odd) :], f"{odd[:20]!r} written over byte {at}"
        case 5:
            encoding = rng.choice(_ENCODINGS)
            return data.decode(errors="replace").encode(encoding, "replace"), f"saved as {encoding}"
    bit = 1 << rng.randrange(8)
    return data[:at] + bytes(b ^ bit for b in data[at : at + 1]) + data[at + 1 :], f"byte {at} xor {bit}"


def damage_words(rng: Random, data: bytes) -> Damaged:
    """For tables and XML: one word or number is replaced, or a line is moved."""
    words, lines = list(_WORD.finditer(data)), data.splitlines(keepends=True)
    if not words:
        return damage_bytes(rng, data)
    if len(lines) > 2 and rng.random() < 0.15:
        source, target = rng.randrange(len(lines)), rng.randrange(len(lines))
        lines[target] = lines[source] * rng.choice((0, 1, 300))
        return b"".join(lines), f"line {target + 1} replaced by copies of line {source + 1}"
    word = rng.choice(words)
    new = rng.choice(words)[0] if rng.random() < 0.3 else rng.choice(ODD_TEXT).encode(errors="surrogatepass")
    return data[: word.start()] + new + data[word.end() :], f"{word[0]!r} at {word.start()} = {new[:30]!r}"


def damage_json(rng: Random, data: bytes) -> Damaged:
    root = [json.loads(data)]
    # By key first, so that a key that occurs once is tried as often as one that occurs a thousand times.
    by_key: dict[str, list[tuple[Any, Any, str]]] = {}
    for holder, key, path in _places(root, ""):
        by_key.setdefault(re.sub(r"\d+", "", ".".join(path.split(".")[-2:])), []).append((holder, key, path))
    alike = rng.choice(list(by_key.values()))
    holder, key, path = rng.choice(alike)
    if holder is not root and rng.random() < 0.1:
        del holder[key]
        return json.dumps(root[0]).encode(), f"{path} dropped"
    other, other_key, _ = rng.choice(alike)
    holder[key] = _changed(rng, holder[key], json.loads(json.dumps(other[other_key])))
    return json.dumps(root[0]).encode(), f"{path} = {json.dumps(holder[key])[:80]}"


def _places(node: Any, path: str) -> Iterator[tuple[Any, Any, str]]:
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key, f"{path}.{key}"
            yield from _places(node[key], f"{path}.{key}")


def _changed(rng: Random, value: Any, from_elsewhere: Any) -> Any:
    """Mostly of the right type, since the wrong one gets no further than the schema."""
    chance = rng.random()
    if chance < 0.2:
        return rng.choice(_ODD_VALUES)
    if chance < 0.45 and from_elsewhere != value:
        return from_elsewhere
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        numbers = [odd for odd in _ODD_VALUES if isinstance(odd, int | float)]
        return rng.choice((value + 1, value - 1, -value, value * 10, 0, *rng.sample(numbers, 5)))
    if isinstance(value, list):
        many = min(1000, _MOST_BYTES_ADDED // len(json.dumps(value)))
        return rng.choice(([], value[::-1], value[:1], value[1:], value * 2, value * many))
    if isinstance(value, dict):
        return rng.choice(({}, value | {rng.choice(ODD_TEXT): next(iter(value.values()), 1)}))
    return rng.choice(ODD_TEXT)


def damage_json_lines(rng: Random, data: bytes) -> Damaged:
    lines = data.splitlines() if data.startswith(b"[") else [data or b"[]"]
    at = rng.randrange(len(lines))
    lines[at], how = damage_json(rng, lines[at])
    return b"\n".join(lines) + b"\n", f"line {at + 1} {how}"


def zipped(members: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def inside_zip(mutation: Mutation) -> Mutation:
    """Damages one member and packs the zip again, so that its checksums hold."""

    def damage(rng: Random, data: bytes) -> Damaged:
        with ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice([name for name, content in members.items() if content and "theme" not in name])
        if rng.random() < 0.05:
            del members[name]
            return zipped(members), f"{name} dropped"
        members[name], how = (damage_bytes if rng.random() < 0.2 else mutation)(rng, members[name])
        return zipped(members), f"{name}: {how}"

    return damage
