"""Design searches: the queue, their progress and their findings."""

from uuid import uuid4

from django.db import models
from django.utils import timezone


class DesignSearch(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    token = models.UUIDField(default=uuid4, unique=True)
    created = models.DateTimeField(default=timezone.now)
    brief = models.TextField(help_text="JSON, with copies of the rivals.")
    form_query = models.TextField(blank=True, help_text="Refills the form for another search.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    started = models.DateTimeField(null=True, blank=True)
    percent_done = models.PositiveSmallIntegerField(default=0)
    findings = models.TextField(blank=True, help_text="JSON.")

    def __str__(self) -> str:
        return f"Design search {self.token}"

    @property
    def unfinished(self) -> bool:
        return self.status in (self.Status.WAITING, self.Status.RUNNING)
