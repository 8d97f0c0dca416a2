"""The reply to a request that could not be carried out. It needs no database and loses nothing typed."""

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.template.loader import render_to_string


def trouble(
    request: HttpRequest,
    status: int,
    heading: str,
    advice: str,
    *,
    retry: bool = False,
    sign_in: bool = False,
    may_be_for_members: bool = False,
) -> HttpResponse:
    """A line for the page's banner, JSON for a program, or a whole page that holds the posted form.

    `retry` offers to post the form again.
    """
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": f"{heading}. {advice}"}, status=status)
    if request.headers.get("HX-Request"):
        return HttpResponse(f"{heading}. {advice}", status=status, content_type="text/plain; charset=utf-8")
    context = {
        "heading": heading,
        "advice": advice,
        "typed": _typed(request),
        # Offering to post another site's forged form again would get it past the CSRF check.
        "retry": retry and getattr(request, "csrf_processing_done", False),
        "sign_in": sign_in,
        "may_be_for_members": may_be_for_members,
        "address": request.get_full_path(),
    }
    return HttpResponse(render_to_string("hulldown/trouble.html", context), status=status)


def _typed(request: HttpRequest) -> list[tuple[str, str]]:
    try:
        fields = list(request.POST.lists())
    except (BadRequest, MultiPartParserError, OSError, SuspiciousOperation, UnreadablePostError):
        return []
    secret = ("csrfmiddlewaretoken", "password")
    return [
        (name, value) for name, values in fields for value in values if not any(s in name for s in secret)
    ]
