"""Shows that the trials can fail: a check must pass on a sound copy, and miss on one with its fault."""

import re
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import NamedTuple

from tests.support.server import ROOT

_FOLDERS = (
    "hulldown",
    "afvdesign",
    "combat",
    "reviews",
    "templates",
    "static",
    "benchmarks",
    "tests",
    "trials",
)
_LOAD, _BACKUP = ("trials.load", "--seconds", "15"), ("trials.faults", "--only", "backup")


class Fault(NamedTuple):
    name: str
    file: str
    sound: str
    broken: str
    trial: tuple[str, ...]
    check: str


FAULTS = [
    Fault(
        "A poll always answers 204",
        "combat/battles/play/polling.py",
        "if version == shown else",
        "if True else",
        _LOAD,
        "Every watcher catches up",
    ),
    Fault(
        "An order is saved without its stamp",
        "combat/battles/storage/store.py",
        "filter(pk=battle.pk, stamp=battle.stamp)",
        "filter(pk=battle.pk)",
        _LOAD,
        "Of two rival orders",
    ),
    Fault(
        "Each request keeps 2 KB",
        "hulldown/core/workload.py",
        "        return response\n",
        "        vars(self).setdefault('kept', []).append(bytearray(b'x' * 2000))\n        return response\n",
        _LOAD,
        "No steady leak",
    ),
    Fault(
        "A backup holds the write lock",
        "hulldown/backups/writing.py",
        "BEGIN DEFERRED",
        "BEGIN IMMEDIATE",
        _BACKUP,
        "everybody wrote during it",
    ),
]


def main() -> None:
    trials = {"load": _LOAD, "backup": _BACKUP}
    parser = ArgumentParser(prog="python -m trials.broken", description=__doc__)
    parser.add_argument("--only", choices=trials)
    only, toothless = parser.parse_args().only, 0
    # Faults for the same trial share a copy, as each has a check of its own.
    for trial in [trials[only]] if only else trials.values():
        faults = [fault for fault in FAULTS if fault.trial == trial]
        sound, broken = _run_with([], trial), _run_with(faults, trial)
        for fault in faults:
            without, with_it = _verdict(fault, sound), _verdict(fault, broken)
            noticed = without.startswith("met") and with_it.startswith("MISSED")
            print(f"{'noticed' if noticed else 'NOT SHOWN'}: {fault.name}")
            print(f"  sound:  {without}\n  broken: {with_it}", flush=True)
            toothless += not noticed
    sys.exit(f"{toothless} checks did not tell the broken copy from the sound one." if toothless else 0)


def _verdict(fault: Fault, output: str) -> str:
    """The check's line, and the first example under it."""
    found = re.search(rf"^(met|MISSED) .*{re.escape(fault.check)}.*(\n {{8}}.*)?", output, re.MULTILINE)
    return " ".join(found[0].replace("\n", ":").split()) if found else "The trial ended before this check."


def _run_with(faults: list[Fault], trial: tuple[str, ...]) -> str:
    with tempfile.TemporaryDirectory(prefix="hulldown-broken-") as copy:
        for folder in _FOLDERS:
            shutil.copytree(ROOT / folder, Path(copy, folder))
        for fault in faults:
            source = Path(copy, fault.file).read_text()
            if source.count(fault.sound) != 1:
                sys.exit(
                    f"{fault.file} does not hold {fault.sound!r} once. Bring trials/broken.py up to date."
                )
            Path(copy, fault.file).write_text(source.replace(fault.sound, fault.broken))
        command = [sys.executable, "-m", *trial]
        ran = subprocess.run(command, cwd=copy, capture_output=True, text=True)
    if not all(fault.check in ran.stdout for fault in FAULTS if fault.trial == trial):
        print(ran.stderr[-3000:], file=sys.stderr)
    return ran.stdout


if __name__ == "__main__":
    main()
