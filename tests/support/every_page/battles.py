"""Battles in play and over."""

from combat.battles.seats import seats_of
from combat.battles.storage import lock, store
from combat.engine.commands import EndBattle, EndPhase, Inflict
from combat.engine.scenarios import READY
from tests.combat.rosters.helpers import play
from tests.support.pages import at

NOT_PAGES = """
    maps:log maps:panel maps:measure_battle maps:film maps:poll
    battles:export maps:download_reports maps:referee
    maps:export_setup maps:export_scenario maps:export_ready_scenario
    battles:illustrated maps:illustrated battles:lessons battles:own_map
""" + " ".join(
    f"plot_{activity}:{name}"
    for activity in ("move", "artillery")
    for name in ("play", "log", "panel", "measure_battle", "film", "poll")
)


def pages(client, admin):
    table = store.start_battle(admin, READY["crossroads"].setup())
    play(table, EndPhase(), Inflict("a1", effect="destroyed"), Inflict("b1", effect="light", damage_die=5))
    online = store.start_battle(admin, READY["river"].setup(on_map=True))
    over = store.start_battle(admin, READY["crossroads"].setup(on_map=True))
    play(online, EndPhase())
    play(over, EndPhase(), EndBattle("a"))
    played = store.start_battle(admin, READY["crossroads"].setup(on_map=True))
    lock.lock(played, "a")
    alone = store.start_battle(admin, READY["crossroads"].setup(on_map=True))
    lock.play_alone(alone, "a", "recruit")
    side = seats_of(over)["a"].token
    return [
        *(at("battles:play"), at("maps:play_again", seats_of(alone)["a"].token)),
        *(at("battles:surprise"), at("battles:lesson", "flanking")),
        *(at("maps:instructions", seats_of(online)["b"].token), at("maps:time_limit", online.pk)),
        at("maps:plot_move:play", seats_of(online)["b"].token),
        *(at("maps:stand_in", online.pk, "b"), at("maps:own_seat", side)),
        *(at(f"battles:{name}", table.pk) for name in ("battle", "report", "hand_over", "pack")),
        *(at("maps:links", each.pk) for each in (online, played)),
        at("maps:invitation", seats_of(played)["b"].invitation),
        *(seats_of(online)[role].get_absolute_url() for role in ("referee", "a")),
        *(at(f"maps:{name}", side) for name in ("reports", "report", "replay")),
    ]
