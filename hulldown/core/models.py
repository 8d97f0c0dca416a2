import secrets
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.urls import reverse
from django.utils import timezone

from hulldown.core.addresses import address_of
from hulldown.core.text import fold


class MemberManager(BaseUserManager["Member"]):
    def get_by_natural_key(self, username: str | None) -> "Member":
        # Phones capitalise and add spaces, so a name is found however it is typed.
        return self.get(name_key=fold(username or ""))

    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "Member":
        member = self.model(username=username, **fields)
        member.set_password(password)
        member.save()
        return member


class Member(AbstractBaseUser):
    username = models.CharField("name", max_length=60, unique=True)
    name_key = models.TextField(unique=True, editable=False)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[MemberManager] = MemberManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["name_key"]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = fold(self.username)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return address_of("club:member", self.pk)


class Club(models.Model):
    """The club's settings. There is at most one row."""

    ONLY = 1

    name = models.CharField("club name", max_length=80, default="Our club")
    visitors_may_browse = models.BooleanField(
        default=True,
        help_text="Public vehicles, reviews and surveys. The designer is always open to everyone.",
    )
    anyone_may_join = models.BooleanField(default=False, help_text="Otherwise people need an invite link.")

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Club":
        return next(iter(cls.objects.all()), None) or cls(pk=cls.ONLY)


class SecretKey(models.Model):
    """The key that signs sessions and links. Kept here too, so that servers share it and backups hold it."""

    ONLY = 1

    value = models.CharField(max_length=200)

    def __str__(self) -> str:
        return "secret key"


def new_token() -> str:
    return secrets.token_urlsafe(18)


def two_weeks_ahead() -> datetime:
    return timezone.now() + timedelta(weeks=2)


class InviteQuerySet(models.QuerySet["Invite"]):
    def current(self) -> "InviteQuerySet":
        return self.filter(expires__gt=timezone.now())


class Invite(models.Model):
    """A link by which any number of people may join, until it expires or is revoked."""

    token = models.CharField(max_length=40, unique=True, default=new_token)
    expires = models.DateTimeField(default=two_weeks_ahead)

    objects = InviteQuerySet.as_manager()

    class Meta:
        ordering = ["-expires"]

    def __str__(self) -> str:
        return f"invite until {self.expires:%Y-%m-%d}"


class RequestCount(models.Model):
    """How often one client has asked for one kind of costly work in one minute."""

    key = models.CharField(max_length=160, primary_key=True)
    minute = models.BigIntegerField(db_index=True)
    count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.key


class Receipt(models.Model):
    """The reply to a change, kept for a while in case the same request comes again."""

    key = models.CharField(max_length=64, primary_key=True)
    made = models.DateTimeField(default=timezone.now, db_index=True)
    status = models.PositiveSmallIntegerField(default=0)
    headers = models.JSONField(default=dict)
    body = models.BinaryField(default=b"")
    messages = models.TextField(default="")

    def __str__(self) -> str:
        return self.key


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])


class Job(models.Model):
    """Slow work that somebody is waiting for: what to run, how far it has come, and how it ended."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    token = models.CharField(max_length=64, unique=True, default=new_token)
    owner = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    title = models.CharField(max_length=200)
    work = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    back = models.TextField()
    made = models.DateTimeField(default=timezone.now, db_index=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    runs = models.PositiveSmallIntegerField(default=0)
    share_done = models.FloatField(null=True)
    note = models.TextField(default="")
    address = models.TextField(default="")
    result = models.JSONField(null=True)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.token])

    @property
    def is_over(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)


class UploadPart(models.Model):
    """A piece of a job's file. It is in the database because the worker may be on another computer."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="upload_parts")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"part of the file for {self.job}"


class Worker(models.Model):
    """A process that runs tasks. One that falls silent is taken for dead."""

    name = models.CharField(max_length=64, primary_key=True)
    seen = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
