"""Tags and filters that every template has."""

import re
from html import escape

from django import template
from django.core.paginator import Page
from django.template import defaulttags
from django.template.base import Node, Parser, Token
from django.template.context import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString

from hulldown.core.changes import KEY_FIELD
from hulldown.core.formats import format_credits, format_distance, format_percent
from hulldown.core.models import Member, new_token
from hulldown.core.text import counted

_FIXED_ADDRESS = re.compile(r"url '[\w:]+'")

register = template.Library()
register.filter("credits", format_credits)
register.filter("percent", format_percent)
register.filter("distance", format_distance)


@register.tag
def url(parser: Parser, token: Token) -> Node:
    """Django's tag. The menus' addresses never change, so one with no arguments is worked out once."""
    node = defaulttags.url(parser, token)
    return _Fixed(node) if _FIXED_ADDRESS.fullmatch(token.contents) else node


class _Fixed(Node):
    def __init__(self, node: Node) -> None:
        self.node, self.text = node, ""

    def render(self, context: Context) -> str:
        self.text = self.text or self.node.render(context)
        return self.text


@register.filter
def commas(number: int) -> str:
    return f"{number:,}"


@register.filter("counted")
def counted_filter(count: int, nouns: str) -> str:
    """`3|counted:"tank"`, or `3|counted:"man,men"`."""
    return counted(count, *nouns.split(","))


@register.filter
def nearby_pages(page: Page[object]) -> list[str | int]:
    return list(page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))


@register.simple_tag(takes_context=True)
def change_fields(context: Context) -> SafeString:
    """What every POST form carries: the CSRF token, and the key that makes a repeat the same change."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="{}" value="{}">',
        context.get("csrf_token", ""),
        KEY_FIELD,
        new_token(),
    )


@register.simple_tag(takes_context=True)
def member_link(context: Context, member: Member | str) -> SafeString:
    """A member's name, which for other members leads to their page. Words in its place stay words."""
    if not (isinstance(member, Member) and isinstance(context.get("user"), Member)):
        return format_html("{}", member)
    return SafeString(f'<a href="{member.get_absolute_url()}">{escape(str(member))}</a>')


@register.simple_tag
def live(address: str, target: str, method: str = "get", saves: bool = False) -> SafeString:
    """The attributes of a live form, or of the live part of a form that also has a real submit button."""
    return format_html(
        'data-live="{}" hx-{}="{}" hx-target="{}" hx-trigger="live:send consume" hx-include="closest form" '
        'hx-sync="this:replace" hx-disinherit="*" autocomplete="off" novalidate',
        "saves" if saves else "shows",
        "post" if saves else method,
        address,
        target,
    )
