"""A design's pictures, as replies."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.drawing import draw
from afvdesign.rules.drawing.overhead import draw_overhead
from afvdesign.sharing.card import CARD_PIXELS, card
from hulldown.core.downloads import attachment
from hulldown.core.pictures.canvas import canvas, placed
from hulldown.core.pictures.png import png_reply

TOKEN_PIXELS = 560
_DRAWING_SIZE = (1180, 368)


def card_reply(request: HttpRequest, design: Design) -> HttpResponseBase:
    inline = "download" not in request.GET
    return png_reply(
        request, lambda: card(evaluate(design)), CARD_PIXELS, f"{design.name}.png", inline=inline
    )


def token_reply(request: HttpRequest, design: Design) -> HttpResponseBase:
    size = (TOKEN_PIXELS, TOKEN_PIXELS)
    return png_reply(request, lambda: _alone(draw_overhead(design), *size), size, f"{design.name} token.png")


def drawing_reply(request: HttpRequest, design: Design) -> HttpResponse:
    return attachment(_alone(draw(design), *_DRAWING_SIZE), f"{design.name}.svg", "image/svg+xml")


def _alone(drawing: str, width: int, height: int) -> str:
    return canvas(width, height, placed(drawing, 0, 0, width, height))
