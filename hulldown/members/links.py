"""The secret links that stand in for a default password."""

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from hulldown.core.models import Member


def club_has_admin() -> bool:
    return Member.objects.filter(is_admin=True).exists()


def first_admin_path() -> str:
    return reverse("members:start", args=[_first_admin_token()])


def opens_the_club(token: str) -> bool:
    """True once only: the last admin can never be removed."""
    return constant_time_compare(token, _first_admin_token()) and not club_has_admin()


def password_path(member: Member) -> str:
    """Good for three days, and until the password changes or the member signs in."""
    return reverse("members:new_password", args=[member.pk, default_token_generator.make_token(member)])


def member_for_password_link(member_id: int, token: str) -> Member | None:
    member = Member.objects.filter(pk=member_id, is_active=True).first()
    return member if default_token_generator.check_token(member, token) else None


def _first_admin_token() -> str:
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]
