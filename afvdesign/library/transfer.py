"""Many design files at once: out as a zip or a spreadsheet's rows, in from files and zips."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from afvdesign.library.facts import choices_of
from afvdesign.models import Revision
from afvdesign.rules.charts import PRINTED, terms
from afvdesign.rules.charts.units import TON
from afvdesign.rules.design import Design
from afvdesign.rules.design.evaluation import evaluate
from afvdesign.rules.design.file import MAX_FILE_BYTES, read_design, write_design
from hulldown.core.downloads import safe_filename
from hulldown.core.files import FileRefused, check_size

MAX_FILES = 500
MAX_ZIP_BYTES = 10 * 2**20
MAX_UPLOAD_BYTES = 20 * 2**20

CSV_HEADINGS = (
    *("Name", "Designer", "TL", "Tons", "Size", "Suspension", "Configuration", "Main weapon", "Cost (Cr)"),
    *("Weight used (t)", *(f"Armor, {aspect}" for aspect in PRINTED.aspects), "Crew", "Passengers"),
    *(f"{name} (kph)" for name in terms.SPEED_NAMES.values()),
    *("Legal", "Problems", "Tags", "Notes", "Revision"),
)


def csv_rows(revisions: list[Revision]) -> Iterator[tuple[object, ...]]:
    """The headings first. There is a column for the rules only if some vehicle has house ones."""
    has_rules = any(revision.vehicle.rule_set for revision in revisions)
    yield (*CSV_HEADINGS, "House rules") if has_rules else CSV_HEADINGS
    for revision in revisions:
        yield (*_csv_row(revision), revision.vehicle.rule_set) if has_rules else _csv_row(revision)


def _csv_row(revision: Revision) -> tuple[object, ...]:
    design = revision.design
    evaluation = evaluate(design)
    words = choices_of(design)
    return (
        design.name,
        revision.vehicle.designer,
        design.tech_level,
        design.tons,
        design.charts.categories[evaluation.category].name,
        *("".join(words[label]) for label in ("Suspension", "Configuration", "Main weapon")),
        evaluation.cost,
        evaluation.used_grams / TON,
        *evaluation.armor,
        evaluation.crew,
        design.passengers,
        *((evaluation.speeds or {}).get(key) for key in terms.SPEED_NAMES),
        "yes" if evaluation.legal else "no",
        " ".join(problem.message for problem in evaluation.problems),
        ", ".join(revision.tags),
        design.notes,
        revision.number,
    )


def zip_of(designs: Iterable[Design]) -> bytes:
    """Names that would collide, even on a disk that ignores case, are numbered."""
    packed, taken = io.BytesIO(), set()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for design in designs:
            stem = safe_filename(f"{design.name}.json").removesuffix(".json")
            name, number = f"{stem}.json", 1
            while name.casefold() in taken:
                number += 1
                name = f"{stem} ({number}).json"
            taken.add(name.casefold())
            archive.writestr(name, write_design(design))
    return packed.getvalue()


class Arrival(NamedTuple):
    """One file: its design, or why it has none."""

    filename: str
    design: Design | None = None
    refusal: str = ""


def arrivals_in(filename: str, data: bytes) -> Iterator[Arrival]:
    """The design in a file, or those in a zip, which are unpacked only as they are asked for."""
    try:
        if data.startswith(b"PK"):
            yield from _unzip(filename, data)
        else:
            yield Arrival(filename, read_design(data))
    except FileRefused as refusal:
        yield Arrival(filename, refusal=str(refusal))


_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


def _unzip(filename: str, data: bytes) -> Iterator[Arrival]:
    check_size(len(data), MAX_ZIP_BYTES)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGED_ZIP:
        raise FileRefused("The zip is damaged or was cut short.") from None
    entries = [entry for entry in archive.infolist() if not _is_clutter(entry.filename)]
    if not entries:
        raise FileRefused("The zip holds no files.")
    if len(entries) > MAX_FILES:
        raise FileRefused(f"The zip holds {len(entries):,} files; the limit is {MAX_FILES} at a time.")
    if sum(entry.file_size for entry in entries) > MAX_ZIP_BYTES:
        raise FileRefused("Unpacked, the zip is far larger than design files are.")
    for entry in entries:
        label = f"{entry.filename} (in {filename})"
        try:
            yield Arrival(label, read_design(_unpack(archive, entry)))
        except FileRefused as refusal:
            yield Arrival(label, refusal=str(refusal))


def _is_clutter(name: str) -> bool:
    """Folders, and what macOS and Windows leave in them."""
    base = PurePosixPath(name).name
    return name.endswith("/") or base.startswith("._") or base in (".DS_Store", "Thumbs.db", "desktop.ini")


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Other methods unpack a whole block at once, however little is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileRefused("It is packed in an unusual way. Unzip it, and choose the file itself.")
    try:
        with archive.open(entry) as file:
            return file.read(MAX_FILE_BYTES + 1)
    except _DAMAGED_ZIP:
        raise FileRefused("It is damaged, or needs a password.") from None
