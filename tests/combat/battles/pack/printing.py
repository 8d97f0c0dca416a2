"""Prints a pack with Chromium, and reads the PDF back with a library that knows nothing of the page."""

import io
import os
from functools import lru_cache
from itertools import pairwise
from math import dist

import pdfplumber

POINTS_IN_A_MM = 72 / 25.4


def printed(page, address=""):
    """The pages of the PDF. SCREENSHOTS=folder keeps the file."""
    if address:
        page.goto(address)
    page.locator(".pack-page").first.wait_for()
    laid_out = page.locator(".pack-page, .pack-blank").count()
    overfull = (
        "bodies => bodies.filter(b => b.scrollHeight > b.clientHeight || b.scrollWidth > b.clientWidth)"
    )
    assert page.locator(".pack-body").evaluate_all(f"{overfull}.map(b => b.parentNode.innerText)") == []
    data = page.pdf(prefer_css_page_size=True)
    if folder := os.environ.get("SCREENSHOTS"):
        with open(f"{folder}/pack-{len(os.listdir(folder))}.pdf", "wb") as file:
            file.write(data)
    pages = pdfplumber.open(io.BytesIO(data)).pages
    assert len(pages) == laid_out
    return pages


@lru_cache(maxsize=64)
def text_of(page):
    return " ".join("".join(letter["text"] for letter in page.chars).split())


def owner_of(page):
    text = text_of(page)
    owners = [
        each for each in ("Referee only", "Side A only", "Side B only", "For everybody") if each in text
    ]
    assert len(owners) == bool(text), text
    return owners[0] if owners else None


def faults_of(page):
    """Letters that are under 8 pt, in the margin, or on top of another."""
    margin = 11.5 * POINTS_IN_A_MM
    letters = [each for each in page.chars if each["text"].strip()]
    faults = [("small", each["text"], each["size"]) for each in letters if each["size"] < 7.99]
    faults += [
        ("in the margin", each["text"])
        for each in letters
        if min(each["x0"], each["top"], page.width - each["x1"], page.height - each["bottom"]) < margin
    ]
    letters.sort(key=lambda each: each["x0"])
    for index, first in enumerate(letters):
        for second in letters[index + 1 :]:
            if second["x0"] > first["x1"] - 1.2:
                break
            # A map's lettering is drawn twice, the first time as its halo.
            if first["text"] == second["text"] and dist(first["matrix"][4:], second["matrix"][4:]) < 0.3:
                continue
            if min(first["bottom"], second["bottom"]) - max(first["top"], second["top"]) > 1.5:
                faults.append(("overlap", first["text"], second["text"], first["x0"], first["top"]))
    return faults


def scale_bar_mm(page):
    """The one solid bar that is about 1.5 mm thick."""
    (bar,) = (r for r in page.rects if r["fill"] and 3.5 < r["height"] < 5 and r["width"] > 50)
    return bar["width"] / POINTS_IN_A_MM


def grid_mm(page):
    """The gaps between the long upright lines of a map's grid."""
    places = sorted(
        {round(line["x0"], 2) for line in page.lines if line["width"] < 0.01 and line["height"] > 200}
    )
    return [(second - first) / POINTS_IN_A_MM for first, second in pairwise(places)]
