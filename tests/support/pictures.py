"""Reading pictures back."""

from io import BytesIO
from xml.etree import ElementTree

from PIL import Image


def picture_in(png):
    return Image.open(BytesIO(png))


def words_in(svg):
    """Each line of lettering. Raises if the file is not well formed."""
    return [line.text or "" for line in ElementTree.fromstring(svg).iterfind(".//{*}text")]
