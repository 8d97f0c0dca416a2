"""Adds what play by post needs, and finds whom each battle in progress is waiting for."""

import json
from typing import Any

from django.db import migrations, models

AMBUSHERS = {"a_surprised": "b", "b_surprised": "a"}


def find_the_awaited(apps: Any, schema_editor: Any) -> None:
    battles = apps.get_model("combat", "Battle").objects.using(schema_editor.connection.alias)
    for battle in list(battles.filter(stage="playing", on_map=True, solo=False)):
        people = [side for side in _awaited(battle) if not getattr(battle, f"computer_{side}")]
        if people:
            battles.filter(pk=battle.pk).update(
                **{f"awaited_{side}_since": battle.updated for side in people}
            )


def _awaited(battle: Any) -> set[str]:
    """From the log as it is stored, since the engine will change and this must not."""

    def entry(number: int) -> Any:
        return json.loads(battle.entries.get(number=number).data)

    last = entry(battle.version_referee)
    asked = {"a", "b"} - {last["request"]["side"]} if last.get("request") else set()
    if last.get("jump"):
        last = entry(last["parent"])
    if last.get("pending"):
        return asked | ({"a", "b"} & {last["pending"]["prompt"].get("side")})
    if battle.standing.endswith((" A", " B")):
        return asked | {battle.standing[-1].lower()}
    if battle.standing.endswith("Free round"):
        return asked | {AMBUSHERS[json.loads(battle.stored_setup.data)["situation"]]}
    sides = {"a", "b"}
    while True:
        for event in reversed(last.get("events", [])):
            if event["kind"] == "phase_began":
                return asked | sides
            if event["kind"] == "side_finished":
                sides.discard(event["side"])
        if not last["parent"]:
            return asked | sides
        last = entry(last["parent"])


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0010_players"),
    ]

    operations = [
        migrations.AddField(
            model_name="battle",
            name="awaited_a_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="battle",
            name="awaited_b_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="battle",
            name="by_hand",
            field=models.CharField(blank=True, default="", max_length=2),
        ),
        migrations.AddField(
            model_name="battle",
            name="instructed",
            field=models.CharField(blank=True, default="", max_length=2),
        ),
        migrations.AddField(
            model_name="battle",
            name="time_limit_hours",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="battle",
            name="wait_began",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="battle",
            name="when_late",
            field=models.CharField(
                choices=[
                    ("computer", "The computer takes the turn"),
                    ("claim", "The opponent may claim the win"),
                ],
                default="computer",
                max_length=10,
            ),
        ),
        migrations.RunPython(find_the_awaited, migrations.RunPython.noop),
    ]
