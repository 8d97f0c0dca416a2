"""The site's colors, with fallbacks for a drawing that is seen on its own."""

BODY = "var(--hd-rule,#cfc8b8)"
LIGHT = "var(--hd-shade,#efeade)"
PAPER = "var(--hd-panel,#fffefb)"
MUTED = "var(--hd-muted,#5c584f)"
SIGNAL = "var(--hd-signal,#b3261e)"


def shape(path: str, fill: str = BODY) -> str:
    return f'<path d="{path}" fill="{fill}"/>'


def stroke(path: str, extra: str = "") -> str:
    return f'<path d="{path}" fill="none" {extra}/>'


def at(x: float, y: float, content: str, rotate: int = 0) -> str:
    turn = f" rotate({rotate})" if rotate else ""
    return f'<g transform="translate({x:g} {y:g}){turn}">{content}</g>'
