import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0009_lessons"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="battle",
            name="all_agree",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="battle",
            name="from_challenge",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="battle",
            name="kept_private",
            # For the battles that there are already.
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="battle",
            name="kept_private",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="battle",
            name="player_a",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="battle",
            name="player_b",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="guest_agrees",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sent_units", models.BooleanField(default=False)),
                ("named_for", models.CharField(blank=True, max_length=1)),
                ("agrees", models.BooleanField(default=False)),
                (
                    "battle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parties",
                        to="combat.battle",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("battle", "member"), name="one_party_per_member")
                ],
            },
        ),
    ]
