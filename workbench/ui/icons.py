"""Line icons on a grid of 16, drawn in the colours of the moment."""

from functools import cache

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QIcon, QPixmap

from workbench.ui.theme import colors

_RING = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2"
_SHEET = "M4 2h5l3.5 3.5V14H4z"
_PATHS = {
    "review": "M2 9l2-6h8l2 6v4H2zM2 9h3.5l1 1.5h3l1-1.5H14",
    "conflict": "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z",
    "gap": _RING + "M6.2 6.5a1.8 1.8 0 1 1 2.6 1.6C8 8.5 8 9 8 9.2M8 11.3v.1",
    "flag": "M4 14V2.5h8.5l-2 3 2 3H4",
    "source": _SHEET + "M9 2v3.5h3.5",
    "page": "M3 2.5h10v11H3zM5.5 5.5h5M5.5 8h5M5.5 10.5h3",
    "ask": "M2.5 3h11v8H7l-3 2.5V11H2.5z",
    "history": _RING + "M8 4.5V8l2.5 1.5",
    "graph": "M2 6.5h3v3H2zM11 2h3v3h-3zM11 11h3v3h-3zM5 7.3l6-3.3M5 8.7l6 3.3",
    "overview": "M3 13.5V9M8 13.5v-11M13 13.5V6",
    "guidance": _RING + "M10.5 5.5 9 9l-3.5 1.5L7 7z",
    "search": "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3 14 14",
    "back": "M10 3 5 8l5 5",
    "forward": "M6 3l5 5-5 5",
    "add": "M8 3v10M3 8h10",
    "close": "M4 4l8 8M12 4l-8 8",
    "": "M8 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
}


def icon(name: str, color: str = "") -> QIcon:
    return _drawn(_PATHS.get(name, _PATHS[""]), color or colors().muted)


@cache
def _drawn(path: str, color: str) -> QIcon:
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64" viewBox="0 0 16 16">
        <path d="{path}" fill="none" stroke="{color}" stroke-width="1.3" stroke-linecap="round"
        stroke-linejoin="round"/></svg>"""
    pixmap = QPixmap()
    pixmap.loadFromData(QByteArray(svg.encode()))
    return QIcon(pixmap)
