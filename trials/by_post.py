"""Counts the visits that whole battles take by post, with the computer's orders given as a player's.

python -m trials.by_post
"""

from collections import Counter
from datetime import datetime, timedelta
from unittest.mock import patch

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from trials.club.running import new_trial


def main() -> None:
    with new_trial():
        settings.TASKS["default"]["BACKEND"] = "django_tasks.backends.dummy.DummyBackend"
        call_command("migrate", verbosity=0)
        print("| Instructions | Battles | Turns | Visits a turn | “End” taps a turn | Most work in a phase |")
        print("|---|--:|--:|--:|--:|--:|")
        for name in ("None", "The usual", "The usual, and fire at will"):
            tally = _play_every_scenario(name)
            turns = tally["turns"]
            print(
                f"| {name} | {tally['battles']} | {turns} | {tally['visits'] / turns:.2f} "
                f"| {tally['taps'] / turns:.1f} | {tally['longest_ms']} ms |"
            )


def _play_every_scenario(name: str) -> Counter[str]:
    from msgspec.structs import replace

    from combat.battles.opponent import turns
    from combat.battles.post import pace
    from combat.battles.post.papers import Papers
    from combat.battles.storage import store
    from combat.computer.player import advise
    from combat.engine.commands import EndPhase
    from combat.engine.model.basics import SIDES
    from combat.engine.scenarios import READY
    from combat.instructions.wishes import USUAL
    from combat.models.battles import Battle
    from hulldown.core.models import Member

    tally, skipped, now, ends = Counter[str](), timedelta(), timezone.now, pace.ends

    def timed(began: datetime, finished: datetime) -> datetime:
        tally["longest_ms"] = max(tally["longest_ms"], (finished - began) // timedelta(milliseconds=1))
        return ends(began, finished)

    def wait(battle: Battle, longest: timedelta) -> None:
        nonlocal skipped
        until = timezone.now() + longest
        while battle.computer_due and battle.computer_due <= until:
            skipped += max(battle.computer_due - timezone.now(), timedelta())
            turns.play_a_slice(battle.pk)
            battle.refresh_from_db()

    referee = Member.objects.create_user(f"Referee {Member.objects.count()}")
    wishes = replace(USUAL, fire="at_will", when_new="carry_on") if "will" in name else USUAL
    with patch.object(timezone, "now", lambda: now() + skipped), patch.object(pace, "ends", timed):
        for key, scenario in READY.items():
            battle = store.start_battle(referee, scenario.setup(on_map=True, secret_forces=True))
            Battle.objects.filter(pk=battle.pk).update(seed=key)
            battle.refresh_from_db()
            for side in SIDES if name != "None" else ():
                Papers(battle, side).instruct(wishes)
            while battle.stage == Battle.Stage.PLAYING:
                side = next(filter(battle.awaited_since, SIDES))
                counted = False
                # A player stays for as long as it is their turn again within half a minute.
                while battle.awaited_since(side):
                    view = store.position_of(battle).view(side)
                    tally["visits"] += bool(view.turn) and not counted
                    counted = counted or bool(view.turn)
                    for each in advise(view, "regular"):
                        store.play(battle, each.order, by=side, version=battle.version_for(side))
                        tally["taps"] += bool(view.turn) and each.order == EndPhase()
                        if store.position_of(battle).view(side).waiting or not battle.awaited_since(side):
                            break
                    wait(battle, timedelta(seconds=30))
                wait(battle, timedelta(days=1))
            tally.update(battles=1, turns=store.position_of(battle).state.turn)
    return tally


if __name__ == "__main__":
    main()
