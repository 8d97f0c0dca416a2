"""Serves scripts and styles from a compressed copy with hashed names, made when the server starts.

Browsers can then keep them for good, and nothing that happens to the checkout reaches a running server.
"""

import hashlib
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.base import ContentFile, File
from django.core.management import call_command
from rcssmin import cssmin
from rjsmin import jsmin
from whitenoise.storage import CompressedManifestStaticFilesStorage

# Libraries bring files that no page of Hulldown's uses.
_UNUSED = ["redoc*", "htmax*", "htmx-4*", "ext", "swagger-ui-bundle.js.map"]
_COPIES_KEPT = 3
_OWN_FOLDERS = ("hulldown", "afvdesign", "combat", "reviews")
_SHRINKERS = {".js": jsmin, ".css": cssmin}


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    support_js_module_import_aggregation = True

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Every page asks for a dozen addresses, and the copy never changes under a running server.
        self.url = cache(super().url)

    def _save(self, name: str, content: "File[Any]") -> Any:
        """Hulldown's own files lose their comments and indentation, which a slow link can do without."""
        shrink = _SHRINKERS.get(Path(name).suffix)
        if shrink and Path(name).parts[0] in _OWN_FOLDERS:
            content = ContentFile(shrink(b"".join(content.chunks()).decode()).encode())
        return super()._save(name, content)


def publish() -> None:
    """Call it before anything asks for a static file's address."""
    copies: Path = settings.DATA_FOLDER / "static"
    settings.STATIC_ROOT = copy = copies / _fingerprint()
    settings.STORAGES["staticfiles"] = {"BACKEND": f"{__name__}.Storage"}
    settings.WHITENOISE_USE_FINDERS = False
    finished = copy / "finished"
    if not finished.exists():
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=_UNUSED)
    finished.touch()
    # Another server may still be using one of the latest.
    for old in sorted(copies.glob("*/finished"), key=lambda path: path.stat().st_mtime)[:-_COPIES_KEPT]:
        shutil.rmtree(old.parent, ignore_errors=True)


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for name, path in sorted(_sources()):
        digest.update(name.encode() + path.read_bytes())
    return digest.hexdigest()[:12]


def _sources() -> Iterator[tuple[str, Path]]:
    for finder in finders.get_finders():
        for name, storage in finder.list(_UNUSED):
            yield name, Path(storage.path(name))
