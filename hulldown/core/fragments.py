"""Jinja2, for drawings and for what is redrawn at every keystroke. It is several times faster."""

from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeString
from jinja2 import Environment, FileSystemLoader, StrictUndefined


@lru_cache(maxsize=4096)
def url(name: str, *args: Any, **kwargs: Any) -> str:
    return reverse(name, args=args, kwargs=kwargs)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(settings.ASSET_ROOT / "templates"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.globals.update(url=url, static=static)
    environment.filters["commas"] = "{:,}".format
    return environment


def render_fragment(template: str, /, **context: Any) -> SafeString:
    return SafeString(_environment().get_template(template).render(context))
