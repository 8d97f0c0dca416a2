from typing import Any

from django.db import migrations

from afvdesign.rules.design import Design
from combat.records.likeness import likeness_of


def note_likenesses(apps: Any, _: Any) -> None:
    likeness = apps.get_model("combat", "RevisionLikeness")
    revisions = apps.get_model("afvdesign", "Revision").objects.values_list("pk", "design_json")
    rows = [
        likeness(revision_id=pk, likeness=likeness_of(Design.model_validate_json(text)))
        for pk, text in revisions.iterator(200)
    ]
    likeness.objects.bulk_create(rows, batch_size=400)


class Migration(migrations.Migration):
    dependencies = [("combat", "0015_comments_and_records")]

    operations = [migrations.RunPython(note_likenesses, migrations.RunPython.noop)]
