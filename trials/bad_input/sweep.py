"""Sends each route's sound requests again, with one odd thing in each."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any, NamedTuple
from urllib.parse import quote

from trials.bad_input.browser import FORM, MULTIPART, Browser, undone
from trials.bad_input.club import Club
from trials.bad_input.crawl import ARGUMENT, PART, Found, general, send
from trials.bad_input.mutations import ODD_TEXT
from trials.bad_input.pages import Fields, Request
from trials.bad_input.verdicts import Verdicts

_TIERS = (ODD_TEXT[:1], ODD_TEXT[1:12], ODD_TEXT[12:])
_ODD_HEADERS = (
    *({"CONTENT_TYPE": f"{FORM}; charset={name}"} for name in ("utf-7", "unicode_escape", "hex", "idna")),
    *({"CONTENT_TYPE": kind} for kind in (MULTIPART, "multipart/form-data", "application/json")),
    {"CONTENT_TYPE": "text/plain; a*=b'c'%ff"},
    {"CONTENT_LENGTH": "0"},
    *({name: "//[\xff"} for name in ("HTTP_HX_CURRENT_URL", "HTTP_REFERER", "HTTP_COOKIE", "HTTP_HOST")),
    *({"REQUEST_METHOD": method} for method in ("HEAD", "PUT", "OPTIONS")),
    {"QUERY_STRING": "\xff=%ff&&=&%"},
)


class Slot(NamedTuple):
    """A place in a request where something odd can go."""

    place: str
    name: str
    sound: list[Found]


def slots_of(found: list[Found]) -> list[Slot]:
    slots: dict[tuple[str, ...], Slot] = {}
    for each in found:
        request = each.request
        places = [("path", name) for name in ARGUMENT.findall(each.route)]
        places += [("field", name) for name in dict(request.query + request.form) | dict.fromkeys(each.names)]
        places += [("file name", name) for name in request.files] + [("header", "")]
        for place, name in places:
            key = (each.route, request.method, place, general(name))
            slot = slots.setdefault(key, Slot(place, name, []))
            if name == slot.name:
                slot.sound.append(each)
    return list(slots.values())


def sweep(club: Club, slots: list[Slot], rng: Random, verdicts: Verdicts) -> Iterator[None]:
    """In rounds, each of which gives every slot a value that it has not had. It ends when none is left."""
    turns = [(slot, [value for tier in _TIERS for value in rng.sample(tier, len(tier))]) for slot in slots]
    for round_number in range(len(ODD_TEXT)):
        rng.shuffle(turns)
        for slot, values in turns:
            # Of the requests that have this slot, the fuller ones get further into the view.
            weights = [1 + 5 * bool(each.request.query or each.request.form) for each in slot.sound]
            (sound,) = rng.choices(slot.sound, weights)
            request, options = _with(sound, slot, values[round_number], rng)
            if rng.random() < 0.5:
                options["HTTP_HX_REQUEST"] = "true"
            browser = club.visitor if rng.random() < 0.05 else sound.browser
            odd = "" if slot.place == "header" else f"{slot.name} = {values[round_number][:30]!a} in "
            given = f"{odd}{_short(request)} {options!a:.200}"
            verdicts.judge(PART, given, partial(_attempt, browser, request, options))
            yield


def _attempt(browser: Browser, request: Request, options: dict[str, Any]) -> bool:
    with undone():
        return bool(send(browser, request, **options).status_code < 400)


def _with(sound: Found, slot: Slot, value: str, rng: Random) -> tuple[Request, dict[str, Any]]:
    request = sound.request
    if slot.place == "header" and request.method == "POST" and value == ODD_TEXT[0]:
        return request._replace(files=("unasked",)), {}
    if slot.place == "header":
        return request, dict(rng.choice(_ODD_HEADERS))
    if slot.place == "file name":
        return request, {"filename": value}
    if slot.place == "path":
        steps = zip(request.path.split("/"), f"/{sound.route}".split("/"), strict=True)
        odd = quote(value, safe="", errors="surrogatepass")
        path = "/".join(odd if ARGUMENT.findall(pattern) == [slot.name] else step for step, pattern in steps)
        return request._replace(path=path), {}
    in_query = request.method == "GET" or slot.name not in dict(request.form)
    query = _set(request.query, slot.name, value) if in_query else request.query
    form = _set(request.form, slot.name, value) if request.method == "POST" else ()
    return request._replace(query=query, form=form), {}


def _set(fields: Fields, name: str, value: str) -> Fields:
    return (*(pair for pair in fields if pair[0] != name), (name, value))


def _short(request: Request) -> str:
    fields = "&".join(f"{name}={value[:20]}" for name, value in request.query + request.form if value)
    return ascii(f"{request.method} {request.path[:80]} {fields[:300]}")
