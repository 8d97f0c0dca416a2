from html import escape
from urllib.parse import quote

from django import template
from django.utils.safestring import SafeString

from afvdesign.rules.charts.units import format_tons
from hulldown.core.addresses import address_of

register = template.Library()
register.filter("tons", format_tons)


@register.filter
def boxes(count: int, crossed: int = 0) -> SafeString:
    """Boxes to tick off on a record sheet, in fives."""
    drawn = ['<i class="is-used"></i>' if place < crossed else "<i></i>" for place in range(count)]
    fives = "".join(f"<span>{''.join(drawn[first : first + 5])}</span>" for first in range(0, count, 5))
    return SafeString(f'<span class="boxes">{fives}</span>')


@register.filter
def tag_links(tags: tuple[str, ...]) -> SafeString:
    """Each leads to the library's vehicles that have it."""
    library = address_of("library:index")
    links = (f'<a class="tag" href="{library}?tag={quote(tag, safe="")}">{escape(tag)}</a>' for tag in tags)
    return SafeString(" ".join(links))
