from django import template

from combat.maps.picture import sizes_for

register = template.Library()
register.filter("picture_sizes", sizes_for)
