from functools import lru_cache

from django.urls import reverse


@lru_cache(maxsize=4096)
def address_of(route: str, *ids: int | str) -> str:
    """`reverse`, for the links of a long list, where it is a good part of the page's cost."""
    return reverse(route, args=ids)
