"""A saved vehicle's Share menu, pictures and link preview. Whoever may see the vehicle may have them."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from afvdesign.library.access import vehicle_to_read
from afvdesign.library.lineage import with_credit
from afvdesign.models import Vehicle, Visibility
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import Evaluation
from afvdesign.sharing import pictures
from afvdesign.sharing.menu import Addresses, menu_reply
from afvdesign.sharing.previews import Preview, preview_of
from hulldown.core.access import browsing
from hulldown.core.context import club_of


def _card_address(vehicle: Vehicle) -> str:
    """Chats keep a picture by its address, so each revision has its own."""
    return f"{reverse('library:card', args=[vehicle.pk])}?v={vehicle.version}"


def link_preview(request: HttpRequest, vehicle: Vehicle, evaluation: Evaluation) -> Preview | None:
    if vehicle.visibility != Visibility.PUBLIC:
        return None
    return preview_of(request, evaluation, vehicle.get_absolute_url(), _card_address(vehicle))


def _audience(request: HttpRequest, vehicle: Vehicle) -> str:
    if vehicle.visibility == Visibility.PRIVATE:
        return "you"
    return (
        "" if vehicle.visibility == Visibility.PUBLIC and club_of(request).visitors_may_browse else "members"
    )


@browsing
@require_safe
@never_cache
def menu(request: HttpRequest, pk: int) -> HttpResponse:
    vehicle = vehicle_to_read(request, pk)
    addresses = Addresses(
        page=vehicle.get_absolute_url(),
        card=_card_address(vehicle),
        token=reverse("library:token", args=[pk]),
        drawing=reverse("library:drawing", args=[pk]),
        file=f"{reverse('library:export')}?id={pk}",
    )
    design = with_credit(vehicle.design, vehicle)
    return menu_reply(
        request, design, addresses, back="Back to the vehicle", only_for=_audience(request, vehicle)
    )


def _of_vehicle(reply: Callable[[HttpRequest, Design], HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    def view(request: HttpRequest, pk: int) -> HttpResponseBase:
        vehicle = vehicle_to_read(request, pk)
        return reply(request, with_credit(vehicle.design, vehicle))

    return browsing(require_safe(never_cache(view)))


card = _of_vehicle(pictures.card_reply)
token = _of_vehicle(pictures.token_reply)
drawing = _of_vehicle(pictures.drawing_reply)
