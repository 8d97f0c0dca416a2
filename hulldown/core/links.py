"""Links that are handed to other people."""

from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString


def shareable_url(request: HttpRequest, path: str) -> str:
    """The path's full address as others reach it, even if this browser came by localhost."""
    # A proxy may pass on the host's name without its port.
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    url = request.build_absolute_uri(path)
    if settings.NETWORK_URL and urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"):
        return f"{settings.NETWORK_URL}{path}"
    return url


def qr_code(url: str, *, scalable: bool = False) -> SafeString:
    """Inline SVG, black on white in both themes, as cameras need."""
    code = segno.make(url, micro=False)
    return SafeString(code.svg_inline(scale=4, light="#fff", title="QR code", omitsize=scalable))
