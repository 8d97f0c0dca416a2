"""The light theme's colors, read from the pages' own style sheets. A picture cannot look up a variable."""

import re
from functools import cache

from django.conf import settings

_SITE = "hulldown/site.css"
_VARIABLE = r"var\(--([\w-]+)(?:,[^)]*)?\)"


@cache
def _colors(*sheets: str) -> dict[str, str]:
    """The light theme is each sheet's first block."""
    blocks = [
        (settings.ASSET_ROOT / "static" / sheet).read_text("utf-8").partition("}")[0] for sheet in sheets
    ]
    return dict(re.findall(r"--([\w-]+):\s*(#\w+)", " ".join(blocks)))


def styles_in_color(css: str, *sheets: str) -> str:
    """`sheets` names those static files, besides the site's, that declare its variables."""
    return re.sub(_VARIABLE, lambda found: _colors(_SITE, *sheets)[found[1]], css)


def drawing_in_color(svg: str) -> str:
    """Only attributes are changed. Users' text cannot pass for one, as its quotation marks are escaped."""
    return re.sub(rf' (?:fill|stroke|color)="{_VARIABLE}"', lambda found: styles_in_color(found[0]), svg)
