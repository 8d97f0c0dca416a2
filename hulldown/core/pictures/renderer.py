"""A program that turns SVG into PNG. Its arguments are the width, the font's family and the font's files."""

import sys

import resvg_py

if __name__ == "__main__":
    width, family, *files = sys.argv[1:]
    png = resvg_py.svg_to_bytes(
        svg_string=sys.stdin.buffer.read().decode(),
        width=int(width),
        skip_system_fonts=True,
        font_files=files,
        font_family=family,
        sans_serif_family=family,
    )
    sys.stdout.buffer.write(png)
