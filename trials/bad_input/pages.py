"""Reads a page as a browser would, for the requests that it can make."""

from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import parse_qsl, urljoin, urlsplit

Fields = tuple[tuple[str, str], ...]
Attributes = dict[str, str]


class Request(NamedTuple):
    method: str
    path: str
    query: Fields = ()
    form: Fields = ()
    files: tuple[str, ...] = ()


def request_for(method: str, address: str, fields: Fields = (), files: tuple[str, ...] = ()) -> Request:
    parts = urlsplit(address)
    query = tuple(parse_qsl(parts.query, keep_blank_values=True))
    if method == "GET":
        return Request(method, parts.path, query + fields)
    return Request(method, parts.path, query, fields, files)


def requests_in(html: str, address: str) -> list[Request]:
    page = _Page(address)
    page.feed(html)
    return page.requests


class _Page(HTMLParser):
    """Forms are filled in as they stand, with something plausible wherever they insist."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self.address, self.requests = address, list[Request]()
        self._start_form()

    def _start_form(self) -> None:
        self.targets: list[tuple[str, str]] = []
        self.buttons: list[Fields] = []
        self.fields: dict[str, str] = {}
        self.files: list[str] = []
        self.select = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        has = {name: value or "" for name, value in attrs}
        if tag == "form":
            self._start_form()
        if tag == "form" and ("action" in has or "hx-post" not in has):
            self.targets.append((has.get("method", "get").upper(), has.get("action", "")))
        for attribute, method in (("hx-get", "GET"), ("hx-post", "POST"), ("formaction", "POST")):
            if attribute in has:
                self.targets.append((method, has[attribute]))
        for attribute in ("href", "hx-get"):
            if has.get(attribute, "").startswith(("/", "?")):
                self.requests.append(request_for("GET", urljoin(self.address, has[attribute])))
        if tag == "option" and ("selected" in has or not self.fields.get(self.select)):
            self.fields[self.select] = has.get("value", "")
        elif has.get("name") and tag in ("input", "select", "textarea", "button"):
            self._control(tag, has)

    def _control(self, tag: str, has: Attributes) -> None:
        name, kind, value = has["name"], has.get("type", tag), has.get("value", "")
        if tag == "button" or kind == "submit":
            self.buttons.append(((name, value),))
        elif kind == "file":
            self.files.append(name)
        elif kind == "select":
            self.select = name
        elif kind in ("checkbox", "radio"):
            if "checked" in has or (
                name not in self.fields and (kind == "radio" or "required" in has or value)
            ):
                self.fields[name] = value or "on"
        elif not value and "required" in has:
            self.fields[name] = "tracks and turrets" if kind in ("password", "textarea") else "7"
        elif name != "csrfmiddlewaretoken":
            self.fields[name] = value

    def handle_endtag(self, tag: str) -> None:
        if tag == "form":
            fields = tuple(pair for pair in self.fields.items() if pair[0])
            self.requests += [
                request_for(method, urljoin(self.address, target), fields + button, tuple(self.files))
                for method, target in self.targets
                for button in [(), *self.buttons]
            ]
            self._start_form()
