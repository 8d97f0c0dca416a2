"""Importing, as two jobs: one gives each file a verdict and stores nothing, the other saves those ticked."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import transaction
from django.urls import reverse

from afvdesign.library import saving
from afvdesign.library.saving import Draft
from afvdesign.library.transfer import MAX_FILES, Arrival, arrivals_in
from afvdesign.models import Revision, Vehicle
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.link import from_token, to_token
from hulldown.core.jobs import LONG, SHORT, Done, JobRefused, Running, job
from hulldown.core.models import Member
from hulldown.core.text import counted

BATCH = 10
_SECONDS_FOR_OTHER_WRITERS = 0.03


@job(SHORT, run_again=True)
def read_files(running: Running, files: list[tuple[str, int]]) -> Done:
    """The upload is the files, one after another. `files` has the name and size of each."""
    arrivals = list(islice(_arrivals(running.upload(), files), MAX_FILES + 1))
    if len(arrivals) > MAX_FILES:
        raise JobRefused(f"That is more than {MAX_FILES} designs. Import them in smaller lots.")
    verdicts = list(_verdicts(_member(running), arrivals))
    return Done(reverse("library:import_preview", args=[running.job.token]), result=verdicts)


@job(LONG, run_again=True)
def save_designs(running: Running, tokens: list[str], visibility: str, tags: list[str]) -> Done:
    """A design that the member has is skipped, so a second run only finishes the first."""
    member, imported = _member(running), 0
    for start in range(0, len(tokens), BATCH):
        if start:
            running.progress(start, len(tokens), "Saving")
            time.sleep(_SECONDS_FOR_OTHER_WRITERS)
        designs = [from_token(token) for token in tokens[start : start + BATCH]]
        with transaction.atomic():
            Member.objects.select_for_update(no_key=True).get(pk=member.pk)
            owned = _already_owned(member, designs)
            for design in designs:
                if _uncredited(design) not in owned:
                    saving.create(member, Draft(design, visibility, tuple(tags), "Imported"))
                    imported += 1
    repeats = f" You already had {len(tokens) - imported}." if imported < len(tokens) else ""
    address = f"{reverse('library:index')}?designer={member.pk}"
    return Done(address, f"Imported {counted(imported, 'vehicle')}.{repeats}")


@job(SHORT, run_again=True)
def save_one_batch(running: Running, **arguments: Any) -> Done:
    """So that a few designs do not wait behind long work."""
    return save_designs(running, **arguments)


def _member(running: Running) -> Member:
    assert running.job.owner
    return running.job.owner


def _arrivals(data: bytes, files: list[tuple[str, int]]) -> Iterator[Arrival]:
    start = 0
    for name, size in files:
        yield from arrivals_in(name, data[start : start + size])
        start += size


def _uncredited(design: Design) -> Design:
    """An exported design gains its designer's name, and is still the same design."""
    return design.model_copy(update={"credit": ()})


def _already_owned(member: Member, designs: list[Design]) -> set[Design]:
    names = {design.name for design in designs}
    namesakes = Vehicle.objects.filter(owner=member, binned=False, name__in=names)
    return {_uncredited(revision.design) for revision in Revision.objects.latest_of(namesakes)}


def _verdicts(member: Member, arrivals: list[Arrival]) -> Iterator[dict[str, Any]]:
    """One for each file. It has a token if the design can be imported."""
    owned = _already_owned(member, [arrival.design for arrival in arrivals if arrival.design])
    repeats = dict.fromkeys(owned, "You already have this very design.")
    for filename, design, refusal in arrivals:
        if design is None:
            yield {"filename": filename, "refusal": refusal}
            continue
        evaluation, repeat = evaluate(design), repeats.get(_uncredited(design), "")
        repeats.setdefault(_uncredited(design), f"The same as {filename}.")
        yield {
            "filename": filename,
            "name": design.name,
            "tech_level": design.tech_level,
            "tons": design.tons,
            "armor": evaluation.armor.front,
            "cost": evaluation.cost,
            "rule_set": design.rules.name if design.rules else "",
            "credit": design.credit,
            "problems": [problem.message for problem in evaluation.problems],
            "repeat": repeat,
            "token": "" if repeat else to_token(design),
        }
