import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0006_link_drafts_to_their_maps"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            "battle",
            "referee",
            models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="battles",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField("battle", "computer_a", models.CharField(blank=True, default="", max_length=10)),
        migrations.AddField("battle", "computer_b", models.CharField(blank=True, default="", max_length=10)),
        migrations.AddField(
            "battle", "computer_due", models.DateTimeField(blank=True, db_index=True, null=True)
        ),
        migrations.AddField("battle", "solo", models.BooleanField(default=False)),
        migrations.AddField("battle", "ends_idle_phases", models.BooleanField(default=False)),
        migrations.AddField(
            "battle", "visitor", models.CharField(blank=True, db_index=True, default="", max_length=32)
        ),
        migrations.AddField(
            "battle", "started_from", models.CharField(blank=True, default="", max_length=32)
        ),
    ]
