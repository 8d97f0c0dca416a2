"""The Share menu: over the page that asks for it, or as a page of its own."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers

from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.link import to_token
from afvdesign.sharing.card import CARD_PIXELS
from afvdesign.sharing.previews import is_open_to_visitors
from afvdesign.sharing.texts import bbcode, discord_text, plain_text
from hulldown.core.links import shareable_url

_TEMPLATE = "afvdesign/sharing/menu.html"


class Addresses(NamedTuple):
    """Where the design came from, and where each of its files is."""

    page: str
    card: str
    token: str
    drawing: str
    file: str


def address_of(design: Design) -> str:
    return f"{reverse('designer:index')}?d={to_token(design)}"


def menu_reply(
    request: HttpRequest, design: Design, addresses: Addresses, *, back: str, only_for: str = ""
) -> HttpResponse:
    """`back` labels the way to the page. `only_for` says who can open that page, unless everyone can."""
    evaluation = evaluate(design)
    link, whole_design = shareable_url(request, addresses.page), shareable_url(request, address_of(design))
    # A text is read by strangers, so it needs a link that they can open. A designer's address also
    # names what is being edited, which is no business of theirs.
    in_texts = whole_design if only_for or "?" in addresses.page else link
    context = {
        "design": design,
        "addresses": addresses,
        "back": back,
        "link": link,
        "only_for": only_for,
        "whole_design": whole_design,
        "has_card": request.user.is_authenticated or is_open_to_visitors(request),
        "card_pixels": CARD_PIXELS,
        "texts": [
            ("Discord", discord_text(evaluation, in_texts)),
            ("BBCode", bbcode(evaluation, in_texts)),
            ("Plain text", plain_text(evaluation, in_texts)),
        ],
    }
    response = render(
        request, f"{_TEMPLATE}#menu" if request.headers.get("HX-Request") else _TEMPLATE, context
    )
    patch_vary_headers(response, ["HX-Request"])
    return response
