"""Looks for memory that a server takes with each request and never gives back."""

import re
from pathlib import Path

from afvdesign.designer.values import to_values
from afvdesign.rules.design.examples import example
from trials.club.fights import Fight
from trials.club.running import Trial
from trials.club.site import Site

MOST_BYTES_A_REQUEST = 1000
# Caches and the threads' own memory fill during the first rounds.
_ROUNDS_TO_FILL, _ROUNDS_MEASURED, _MOST_ROUNDS_MEASURED, _TURNS_IN_A_ROUND = 2, 3, 7, 100


def memory_of(site: Site) -> int:
    """The servers', in bytes. The mapped pages of the database file belong to the system's cache."""
    statuses = [Path(f"/proc/{server.process.pid}/status").read_text() for server in site.servers]
    return 1024 * sum(int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) for status in statuses)


def run(trial: Trial, site: Site, fight: Fight) -> None:
    """Run it on a fresh server: what a busy one has used and freed would hide a leak for a long time."""
    page, design = fight.pages["referee"], to_values(example("m1-abrams"))
    paths = ["/library/", "/reviews/", f"{page.address}panel/?v={page.version}"]

    def kept_for_a_request() -> int:
        before, requests = memory_of(site), page.visitor.requests
        for _ in range(_TURNS_IN_A_ROUND):
            page.visitor.post("/design/update/", design)
            for path in paths:
                page.visitor.get(path)
            # Whether a poll answers rightly is for the watchers to find.
            page.visitor.get(f"{page.address}poll/?v=0", expect=None)
        return max(memory_of(site) - before, 0) // (page.visitor.requests - requests)

    for _ in range(_ROUNDS_TO_FILL):
        kept_for_a_request()
    # A leak grows in every round. Caches that are still filling stop within a few more.
    rounds = [kept_for_a_request() for _ in range(_ROUNDS_MEASURED)]
    while (each := min(rounds)) > MOST_BYTES_A_REQUEST and len(rounds) < _MOST_ROUNDS_MEASURED:
        rounds.append(kept_for_a_request())
    check = f"No steady leak: bytes kept for a request ≤ {MOST_BYTES_A_REQUEST:,}"
    trial.report(each <= MOST_BYTES_A_REQUEST, check, f"{each:,}, the least of {len(rounds)} rounds")
