"""What decided it, in the report."""

from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from combat.battles.seats import seats_of
from combat.battles.storage import store
from combat.engine.commands import Concede, EndPhase, Inflict, Undo
from combat.engine.model.disguise import disguised
from combat.engine.scenarios import READY
from tests.combat.battles.play.driving import fits_the_phone, play, sit


def test_at_the_table_a_moment_leads_to_its_line_of_the_log_and_goes_if_the_end_is_undone(referee, battle):
    address = reverse("battles:report", args=[battle.pk])
    play(battle, Inflict("b1", effect="destroyed"))
    step = battle.version_referee
    play(battle, Concede("b"))
    page = referee.get(address).text
    assert "Blue 1 is destroyed. That leaves Red with 4 units against 2." in page
    assert f'href="{address}?log#step-{step}"' in page
    assert f'id="step-{step}"' in referee.get(f"{address}?log").text
    play(battle, Undo())
    assert "What decided it" not in referee.get(address).text


def test_a_player_goes_from_the_end_of_the_battle_to_a_moment_on_the_map(new_page, member):
    setup = disguised(READY["river"].setup(on_map=True), "seed")
    battle = store.start_battle(member, setup)
    boar = next(unit.id for unit in setup.units if unit.own_label == "Boar 2")
    play(battle, EndPhase(), Inflict(boar, effect="destroyed"))
    early = Client().get(reverse("maps:report", args=[seats_of(battle)["a"].token]), follow=True)
    assert "Boar 2" not in early.text
    play(battle, EndPhase(), Concede("b"))

    page = sit(new_page(width=390), battle, "a")
    page.get_by_role("link", name="What decided it").click()
    expect(page.locator("#moments + ol")).to_contain_text("Turn 1. Boar 2 is destroyed.")
    assert fits_the_phone(page)
    page.get_by_role("link", name="See it on the map").first.click()
    expect(page.locator("#frame")).to_contain_text("Boar 2 is destroyed.")
