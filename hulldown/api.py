"""The JSON routes. They store nothing and need no account."""

from django.urls import URLPattern
from ninja import NinjaAPI

import afvdesign.api
import combat.api
import reviews.api
from hulldown.core.access import public

api = NinjaAPI(title="Hulldown", version="1", urls_namespace="api")
for app in (afvdesign.api, combat.api, reviews.api):
    api.add_router("", app.router)

urls = api.urls
for pattern in urls[0]:
    assert isinstance(pattern, URLPattern)
    pattern.callback = public(pattern.callback)
