import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import hulldown.core.models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0011_play_by_post"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="battle",
            name="ranked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="party",
            name="ranks",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="names_referee",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "to",
                    models.CharField(
                        choices=[("member", "Member"), ("club", "Club"), ("guest", "Guest")], max_length=10
                    ),
                ),
                ("side", models.CharField(max_length=1)),
                (
                    "token",
                    models.CharField(default=hulldown.core.models.new_token, max_length=32, unique=True),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Waiting for an answer"),
                            ("accepted", "Picking forces"),
                            ("started", "Started"),
                            ("declined", "Declined"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        db_index=True,
                        default="open",
                        max_length=10,
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires", models.DateTimeField(default=hulldown.core.models.two_weeks_ahead)),
                ("name", models.CharField(max_length=120)),
                ("setup", models.TextField()),
                ("own_forces", models.BooleanField()),
                ("time_limit_hours", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("when_late", models.CharField(default="computer", max_length=10)),
                (
                    "battle",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="challenge",
                        to="combat.battle",
                    ),
                ),
                (
                    "challenger",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "password_link_for",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "rematch_of",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="rematches",
                        to="combat.battle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Force",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lines", models.JSONField(blank=True, default=list)),
                ("budget", models.BigIntegerField(blank=True, null=True)),
                ("tech_level", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("name", models.CharField(max_length=60)),
                ("updated", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="forces",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-updated", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lines", models.JSONField(blank=True, default=list)),
                ("budget", models.BigIntegerField(blank=True, null=True)),
                ("tech_level", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("side", models.CharField(max_length=1)),
                ("locked", models.BooleanField(default=False)),
                ("designs", models.JSONField(blank=True, default=list)),
                ("notice", models.TextField(blank=True)),
                ("ranks", models.BooleanField(default=False)),
                (
                    "token",
                    models.CharField(default=hulldown.core.models.new_token, max_length=32, unique=True),
                ),
                ("guest", models.CharField(blank=True, db_index=True, max_length=32)),
                (
                    "challenge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="picks",
                        to="combat.challenge",
                    ),
                ),
                (
                    "names_referee",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="combat.roster",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("challenge", "side"), name="one_pick_per_side")
                ],
            },
        ),
    ]
