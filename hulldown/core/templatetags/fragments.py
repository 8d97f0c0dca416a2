from typing import Any

from django import template
from django.utils.safestring import SafeString

from hulldown.core.fragments import render_fragment

register = template.Library()


@register.simple_tag
def fragment(template_name: str, **context: Any) -> SafeString:
    return render_fragment(template_name, **context)
