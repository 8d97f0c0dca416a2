"""Builds SVG in which users' text stays text. Free of Django, so that the rules can draw."""

import re
from collections.abc import Iterable
from functools import cache

from markupsafe import Markup, escape

_SPECIAL = re.compile("[&<>'\"]")


def element(name: str, /, *children: str | Iterable[str] | None, **attributes: object) -> Markup:
    """`element("text", label, x=4.5, class_="axis", text_anchor="end")`. None and False are left out."""
    written = inside = ""
    for key, value in attributes.items():
        if value is not None and value is not False:
            written += f' {_hyphenated(key)}="{_attribute(value)}"'
    for child in children:
        if child is not None:
            inside += _content(child) if isinstance(child, str) else "".join(map(_content, child))
    return Markup(f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>")


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").removesuffix(".")


def points(pairs: Iterable[Iterable[float]]) -> str:
    return " ".join(",".join(map(number, pair)) for pair in pairs)


@cache
def _hyphenated(key: str) -> str:
    return key.rstrip("_").replace("_", "-")


def _content(child: str) -> str:
    return str(child if isinstance(child, Markup) else escape(child))


def _attribute(value: object) -> str:
    if isinstance(value, str):
        return escape(value) if _SPECIAL.search(value) else value
    if isinstance(value, float):
        return number(value)
    return str(value) if isinstance(value, int) else escape(value)
