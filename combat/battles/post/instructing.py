"""The page on which a player leaves standing instructions, and reads what they have done."""

from itertools import groupby
from operator import attrgetter

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from msgspec.structs import asdict

from combat.battles.post import presence, terms
from combat.battles.post.papers import Papers
from combat.battles.seats import Sitting, seated
from combat.engine.model.basics import SIDES
from combat.instructions.wishes import USUAL, Instructions
from hulldown.core.changes import change
from hulldown.core.forms import VersionedForm

_ASK = "Wait for me"


class InstructionsForm(VersionedForm, forms.Form):
    track = forms.ChoiceField(
        label="Tracking",
        choices={"nearest": "Track the nearest enemy", "leave": "Leave the turrets as they are", "ask": _ASK},
    )
    fire = forms.ChoiceField(
        label="Firing",
        choices={
            "ask": _ASK,
            "at_will": "Fire at will, by the best odds",
            "nearest": "Fire at the nearest first",
            "biggest": "Fire at the biggest vehicles first",
            "soft": "Fire at troops, guns and trucks first",
            "hold": "Hold fire",
        },
        help_text="Nothing fires at a target that it cannot harm. Units still return fire.",
    )
    artillery = forms.ChoiceField(
        label="Artillery",
        choices={
            "gunners": "Pass, or let my gunners choose",
            "plotted": "Pass, firing only what I plot",
            "ask": _ASK,
        },
        help_text="Gunners choose only if you plot nothing. It passes alike with guns or without.",
    )
    when_new = forms.ChoiceField(
        label="If something new is sighted",
        widget=forms.RadioSelect,
        choices={
            "halt": "Hold back my plotted moves, and tell me",
            "stop": "Stop and ask me, before firing or moving",
            "carry_on": "Carry on with everything",
        },
        help_text="With hidden movement, “Stop and ask” waits for your tap on a quiet turn too. Otherwise "
        "a pause would tell the enemy that you had seen them.",
    )
    answers = forms.BooleanField(
        label="Answer questions and roll dice for me",
        required=False,
        help_text="Such as whether to fire mine strips. Each unit’s own standing orders come first.",
    )
    while_watching = forms.BooleanField(
        label="Follow them even while I am at the screen",
        required=False,
        help_text="Otherwise every phase is yours while you have the battle open.",
    )

    def instructions(self) -> Instructions:
        return Instructions(**{name: self.cleaned_data[name] for name in Instructions.__struct_fields__})


def why_not(sitting: Sitting) -> str:
    """Why this seat can neither leave instructions nor plot."""
    battle = sitting.battle
    if sitting.role not in SIDES or not battle.on_map:
        return "Standing instructions are for the two players of a battle on a map."
    if sitting.view.outcome:
        return "The battle is over."
    if battle.solo:
        return "The computer waits for you as long as you like, so you need no standing instructions."
    return "The computer is playing your side." if battle.computer_at(sitting.role) else ""


@seated
@require_http_methods(["GET", "HEAD", "POST"])
@change
def instructions(request: HttpRequest, sitting: Sitting) -> HttpResponse:
    battle, obstacle = sitting.battle, why_not(sitting)
    if sitting.role not in SIDES:
        raise Http404(obstacle)
    papers = Papers(battle, sitting.role)
    in_force = papers.instructions != Instructions()
    posted = request.POST if request.method == "POST" else None
    form = InstructionsForm(posted, initial=asdict(papers.instructions if in_force else USUAL))
    if posted is not None and not obstacle and ("cancel" in posted or form.is_valid()):
        wishes = Instructions() if "cancel" in posted else form.instructions()
        papers.instruct(wishes)
        presence.note(sitting, "touched")
        said = "Every phase will wait for you." if "cancel" in posted else "Your instructions are in force."
        messages.success(request, said)
        return redirect(sitting.seat)
    context = {
        "battle": battle,
        "who": sitting.title,
        "form": form,
        "in_force": in_force,
        "obstacle": obstacle,
        "journal": [list(deeds) for _, deeds in groupby(papers.journal, attrgetter("turn", "phase"))][::-1],
        "limit": terms.stated_for(battle),
        "back": sitting.seat.get_absolute_url(),
    }
    return render(request, "combat/post/instructions.html", context, status=200 if posted is None else 422)
