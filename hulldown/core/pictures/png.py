"""The one way from SVG to PNG.

A process of its own does the drawing, so that it can be stopped, and holds up no battle meanwhile.
"""

import re
import struct
import subprocess
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from threading import BoundedSemaphore

from django.http import HttpRequest, HttpResponseBase
from markupsafe import escape

from hulldown.core.downloads import attachment
from hulldown.core.pictures.lettering import BOLD, FAMILY, REGULAR, legible
from hulldown.core.throttle import refusal_if_over
from hulldown.core.trouble import trouble
from hulldown.core.workload import waiting_for_a_process

MAX_PIXELS = 16_000_000
MAX_SECONDS = 15
PICTURES_A_MINUTE = 40
# Of those, the ones that are larger than a card.
LARGE_PICTURES_A_MINUTE = 8
_LARGE_PIXELS = 2_000_000
_WAIT_SECONDS = 2
_AT_ONCE = BoundedSemaphore(2)
_RENDERER = Path(__file__).with_name("renderer.py")
_END_OF_HEADER = 33


class PictureRefused(Exception):
    """The message is for the user."""


def to_png(svg: str, width: int, height: int, *, pixels_per_cm: float | None = None) -> bytes:
    """`svg` is a `canvas` of these proportions. `pixels_per_cm` sets the size that it prints at."""
    if width * height > MAX_PIXELS:
        raise PictureRefused(f"A picture can have at most {MAX_PIXELS:,} pixels.")
    # Markup is plain ASCII, so whatever else there is is somebody's words.
    drawable = re.sub(r"[^ -~]+", lambda found: escape(legible(found[0])), svg)
    command = [sys.executable, "-P", str(_RENDERER), str(width), FAMILY, str(REGULAR), str(BOLD)]
    if not _AT_ONCE.acquire(timeout=_WAIT_SECONDS):
        raise PictureRefused("Hulldown is busy with other pictures. Try again in a moment.")
    try:
        done = subprocess.run(
            command, input=drawable.encode(), stdout=subprocess.PIPE, timeout=MAX_SECONDS, check=True
        )
    except subprocess.TimeoutExpired:
        raise PictureRefused(f"It has too much detail to draw at this size in {MAX_SECONDS} s.") from None
    except subprocess.CalledProcessError:
        raise PictureRefused("Drawing it failed. The host will find the cause in Hulldown's log.") from None
    finally:
        _AT_ONCE.release()
    return _with_density(done.stdout, pixels_per_cm) if pixels_per_cm else done.stdout


def _with_density(png: bytes, pixels_per_cm: float) -> bytes:
    per_meter = round(100 * pixels_per_cm)
    chunk = b"pHYs" + struct.pack(">IIB", per_meter, per_meter, 1)
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_END_OF_HEADER] + framed + png[_END_OF_HEADER:]


def png_reply(
    request: HttpRequest,
    draw: Callable[[], str],
    size: tuple[int, int],
    filename: str,
    *,
    pixels_per_cm: float | None = None,
    inline: bool = False,
) -> HttpResponseBase:
    """The picture as a download, or the reason why not. `draw` runs only if the asker is within the rate."""
    is_large = size[0] * size[1] > _LARGE_PIXELS
    if refusal := refusal_if_over(request, "pictures", PICTURES_A_MINUTE) or (
        is_large and refusal_if_over(request, "large pictures", LARGE_PICTURES_A_MINUTE)
    ):
        return refusal
    svg = draw()
    try:
        with waiting_for_a_process(request):
            png = to_png(svg, *size, pixels_per_cm=pixels_per_cm)
    except PictureRefused as refused:
        return trouble(request, 422, "The picture was not made", str(refused))
    response = attachment(png, filename, "image/png")
    if inline:
        response["Content-Disposition"] = response["Content-Disposition"].replace("attachment", "inline", 1)
    return response
