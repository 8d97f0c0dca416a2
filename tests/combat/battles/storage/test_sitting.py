"""A seat's orders, log and news, and what each costs."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combat.battles.seats import seats_of, sitting_at, version_at
from combat.battles.storage import corrections, store
from combat.engine.commands import Correct, Deploy, EndBattle, EndPhase, Fire, Note, SetConditions, Undo
from combat.engine.model.basics import Refused
from combat.models.battles import Battle
from tests.support.open_ground import in_the_open


def at(battle, role="referee"):
    return sitting_at(seats_of(battle)[role].token)


def give(sitting, *commands):
    for command in commands:
        sitting.play(command, version=sitting.version)


def texts(passages):
    return [line.text for passage in passages for line in passage.lines]


def test_a_repeat_with_the_same_key_is_the_same_change_and_anything_else_is_stale(battle):
    version = at(battle).version
    tabs = [at(battle) for _ in range(2)]
    assert [tab.play(EndPhase(), version=version, key="k").repeated for tab in tabs] == [False, True]
    assert at(battle).play(EndPhase(), version=version, key="k").repeated
    for command, key in ((EndPhase(), "other"), (EndPhase(), ""), (Undo(), "k")):
        with pytest.raises(store.Stale):
            at(battle).play(command, version=version, key=key)
    assert at(battle).version == tabs[1].version == version + 1


def test_an_unchanged_poll_is_one_query(battle, django_assert_num_queries):
    token = seats_of(battle)["a"].token
    with django_assert_num_queries(2):
        assert (version_at(token), version_at("no-such-link")) == (battle.version_a, None)


def test_a_seat_and_its_battle_come_whole_in_one_query(battle, django_assert_num_queries):
    def fields(stored):
        return {field.name: getattr(stored, field.attname) for field in stored._meta.concrete_fields}

    give(at(battle), EndPhase())
    battle.refresh_from_db()
    seats = [seats_of(battle)[role] for role in ("referee", "a")]
    for seat in seats:
        with django_assert_num_queries(1):
            sitting = sitting_at(seat.token)
            found = fields(sitting.seat), fields(sitting.battle)
        assert found == (fields(seat), fields(battle))
    assert sitting_at("?") is None


def test_an_orders_transaction_only_writes(battle):
    sitting = at(battle)
    give(sitting, *(SetConditions(night=number % 2 == 0) for number in range(35)))
    with CaptureQueriesContext(connection) as queries:
        give(sitting, Undo(20))
    verbs = [query["sql"].split()[0] for query in queries]
    assert verbs[verbs.index("SAVEPOINT") + 1 : verbs.index("RELEASE")] == [
        "UPDATE",
        "UPDATE",
        "INSERT",
        "INSERT",
    ]


def test_news_holds_what_changed_since_a_version_and_says_when_play_was_rewound(battle):
    sitting = at(battle)
    version, before = sitting.version, sitting.view
    give(sitting, EndPhase(), Note("Look"))
    news = sitting.since(version)
    assert (news.before, texts(news.passages), news.rewound) == (
        before,
        ["Referee: Look", "Blue to fire."],
        False,
    )
    assert [passage.step for passage in news.passages] == [0, 2]
    give(sitting, Undo())
    assert sitting.since(version).rewound and sitting.since(sitting.version).passages == []
    store.forget_positions()
    assert sitting.since(version) is None


def test_news_does_not_show_how_many_steps_went_unseen(member):
    battle = store.start_battle(member, in_the_open("crossroads"))
    red, version = at(battle, "a"), at(battle, "b").version
    give(red, Note("Ready?", public=True), *(Deploy(("a1",), (10 + step, 45)) for step in range(20)))
    (passage,) = at(battle, "b").since(version).passages
    assert (texts([passage]), passage.step) == (["Red: Ready?"], 0)


def test_the_log_comes_in_pages(battle):
    sitting = at(battle)
    give(sitting, *(Note(str(number)) for number in range(5)))
    first, second = sitting.log(count=4), sitting.log(skip=4, count=4)
    assert (texts(first.passages), first.more) == ([f"Referee: {number}" for number in (4, 3, 2, 1)], True)
    assert (texts(second.passages)[0], len(second.passages), second.more) == ("Referee: 0", 2, False)


def test_a_stored_correction_is_previewed_made_and_undone(battle):
    sitting = at(battle)
    give(sitting, EndPhase(), Fire("b1", "a1", 900, modifier=-20), EndPhase())
    action = corrections.action_at(sitting.battle, "referee", 3)
    assert (action.command.range_m, action.view.phase) == (900, "b_fire")
    before, correction = texts(sitting.log().passages), Correct(3, Fire("b1", "a1", 950, modifier=-20))
    shown = corrections.preview(sitting.battle, "referee", correction)
    assert "900 m" in shown.removed[0].text and "950 m" in shown.added[0].text and sitting.version == 4
    give(sitting, correction)
    assert shown.added[0].text in texts(sitting.log().passages) and sitting.remaining is None
    assert sitting.view.last_action == "A correction."
    store.forget_positions()
    give(sitting, Undo())
    assert texts(sitting.log().passages)[1:] == before


def test_no_battle_grows_past_what_a_file_may_hold(battle, monkeypatch):
    monkeypatch.setattr(store, "MAX_LOG_BYTES", battle.bytes_logged + 3000)
    sitting = at(battle)
    with pytest.raises(Refused, match="It can only be ended"):
        give(sitting, Note("x" * 1000), Note("y" * 1000))
    give(sitting, EndBattle())
    assert Battle.objects.get().bytes_logged == sum(len(row.data) for row in battle.entries.all())


@pytest.mark.parametrize("text", ["\0", "\ud800", "x" * 2001], ids=range(3))
def test_an_order_that_could_not_be_read_again_is_not_stored(battle, text):
    with pytest.raises(Refused):
        give(at(battle), Note(text))
