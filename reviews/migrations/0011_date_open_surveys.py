from typing import Any

from django.db import migrations
from django.utils import timezone


def put_in_the_news(apps: Any, _: Any) -> None:
    """When they were opened was not kept, so they are news from today."""
    apps.get_model("reviews", "ClubSurvey").objects.filter(status="open").update(opened_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("reviews", "0010_dates_for_the_news")]

    operations = [migrations.RunPython(put_in_the_news, migrations.RunPython.noop)]
