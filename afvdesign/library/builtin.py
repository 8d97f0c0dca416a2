"""The vehicles that every club starts with: the article's three, and a stock range of our own."""

from django.db import transaction

from afvdesign.library import listing, saving
from afvdesign.library.saving import Draft
from afvdesign.models import Revision, Vehicle, Visibility
from afvdesign.rules.design.examples import ARTICLE_VEHICLES, example
from afvdesign.rules.design.stock import STOCK, stock, tag_of

_CREDIT = "From Donald Gallagher and William Barton's article in The Space Gamer 44."


def built_in_drafts() -> dict[str, Draft]:
    drafts = {key: Draft(example(key), Visibility.PUBLIC, ("article",), _CREDIT) for key in ARTICLE_VEHICLES}
    for key in STOCK:
        drafts[key] = Draft(stock(key), Visibility.PUBLIC, tuple(sorted(("stock", tag_of(key)))))
    return drafts


def load() -> None:
    """Bring the built-in vehicles and every listed figure up to this release. Repeatable."""
    with transaction.atomic():
        latest = Revision.objects.latest_of(Vehicle.objects.built_in())
        stored = {revision.vehicle.builtin_key: revision for revision in latest}
        # The list shows the newest first, and an upgrade's vehicles must not bury the members' own.
        founded = min((revision.vehicle.updated for revision in stored.values()), default=None)
        for key, draft in reversed(built_in_drafts().items()):
            if key not in stored:
                added = saving.create(None, draft, builtin_key=key)
                if founded:
                    Vehicle.objects.filter(pk=added.pk).update(updated=founded)
            elif not draft.repeats(stored[key]):
                saving.revise(stored[key].vehicle, draft, None, made_from=stored[key].number)
    listing.refresh_stale()
