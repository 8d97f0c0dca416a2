"""The designer, the library and procurement."""

from django.core.files.uploadedfile import SimpleUploadedFile

from afvdesign.library import builtin as built_in_vehicles
from afvdesign.library import saving
from afvdesign.library.saving import Draft
from afvdesign.rules.design.examples import example
from afvdesign.rules.design.file import write_design
from afvdesign.rules.design.link import to_token
from tests.support.pages import at

NOT_PAGES = """
    find_vehicles library:tags designer:file library:export designer:start designer:text
    designer:card designer:token designer:drawing library:card library:token library:drawing
"""
FOLLOWS = {"designer:index": {"fit": "tons", "tech_level": "tl"}}


def pages(client, admin):
    built_in_vehicles.load()
    first = example("mastiff")
    vehicle = saving.create(admin, Draft(first, "club", ("wheeled",)))
    saving.revise(vehicle, Draft(first.model_copy(update={"name": "Mastiff II"}), "club"), admin, made_from=1)
    other = saving.create(admin, Draft(example("m1-abrams"), "club"))
    saving.set_binned(saving.create(admin, Draft(example("kiyoshi"), "club")), True)
    design, both = f"?d={to_token(first)}", f"?id={vehicle.pk}&id={other.pk}"
    file = SimpleUploadedFile("new.json", write_design(first.but(name="Newcomer")).encode())
    preview = client.get(client.post(at("library:import"), {"files": file}).url).url
    sector = b"Forge 0101 A8749A9-C  N\nRelay 0810 A8749A9-D  B\nMeadow 0901 B565765-9\n"
    client.post(at("procurement:sector"), {"file": SimpleUploadedFile("small.sec", sector)})
    return [
        preview,
        at("library:index") + "?view=table",
        *(at(f"designer:{name}") + design for name in ("index", "sheet", "share")),
        *(at(f"library:{name}") for name in ("index", "import", "bin")),
        *(at(f"library:{name}") + both for name in ("compare", "print")),
        *(at(f"library:{name}", vehicle.pk) for name in ("vehicle", "changes", "details", "share")),
        *(at(f"procurement:{name}") + design for name in ("index", "sector")),
    ]
