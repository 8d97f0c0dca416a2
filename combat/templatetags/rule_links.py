"""Links from modifiers to the rules reference. They open beside the page, so a half-entered order stays."""

import re
from functools import cache
from html import escape

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from combat.learn import addresses
from combat.learn.entries import entry_for_modifier

register = template.Library()
register.simple_tag(addresses.rules_url)
register.simple_tag(addresses.terms_url)

# As the log writes a modifier: "; -2 Target hull down". The line may go on with ". " or "): ".
_REASON = re.compile(r"(?<=[;.] [+-])(\d+ )(.+?)(?=; |\): |\.(?: |$)|$)")


@cache
def _rules_address() -> str:
    return reverse("learn:rules")


@register.filter
def linked_reason(reason: str) -> SafeString:
    entry = entry_for_modifier(reason)
    if entry is None:
        return mark_safe(escape(reason))
    return mark_safe(f'<a href="{_rules_address()}#{entry.key}" target="_blank">{escape(reason)}</a>')


@register.filter
def linked_modifiers(working: str) -> SafeString:
    """A line of a roll's working, from the log."""
    # Splitting gives plain text, a value and a reason by turns.
    pieces = enumerate(_REASON.split(working))
    return mark_safe("".join(linked_reason(piece) if n % 3 == 2 else escape(piece) for n, piece in pieces))
