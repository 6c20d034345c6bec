"""Light and dark colours, which follow the system unless the person chose one.

Read `colors()` when painting or rendering, never once. After a switch, every view gets
`refresh(EVERYTHING)`. Labels and buttons take their look from their `role` property.
"""

from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from workbench.paths import RESOURCES


class Colors(NamedTuple):
    """As "#rrggbb". Removed is orange and added is teal, which the colour-blind tell apart."""

    dark: bool
    base: str  # Behind the content.
    panel: str  # Behind the sidebar and other side panes.
    raised: str  # Buttons, fields and menus.
    border: str
    hover: str
    selected: str
    text: str
    muted: str
    faint: str  # Placeholders.
    accent: str
    on_accent: str
    good: str
    warning: str
    bad: str
    added: str
    added_strong: str
    removed: str
    removed_strong: str
    highlight: str  # Behind a span of a source.


# fmt: off
LIGHT = Colors(
    dark=False, base="#ffffff", panel="#f6f6f8", raised="#ffffff", border="#dcdde3",
    hover="#ededf1", selected="#e6ebfa", text="#1e2027", muted="#646977", accent="#3557c9",
    on_accent="#ffffff", good="#0b7466", warning="#9c5700", bad="#bd2f2f", added="#e9f7f4",
    added_strong="#b2e6dc", removed="#fdf2e7", removed_strong="#f9d2a9", highlight="#fdefb2",
    faint="#8f94a2",
)
DARK = Colors(
    dark=True, base="#1c1d22", panel="#23242a", raised="#2c2e35", border="#3b3d46",
    hover="#2f3139", selected="#2b3450", text="#e5e6eb", muted="#9da2b0", accent="#8da7f7",
    on_accent="#14172a", good="#5fcfbc", warning="#edb05e", bad="#f58e8e", added="#1a2e2e",
    added_strong="#1d5750", removed="#33281f", removed_strong="#6b4420", highlight="#574a17",
    faint="#767b89",
)
# fmt: on
_applied: Colors | None = None


def colors() -> Colors:
    return _applied or LIGHT


def system_is_dark() -> bool:
    return QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def apply(choice: str) -> bool:
    """`choice` is "light", "dark" or "system". Returns whether the colours changed."""
    global _applied
    wanted = DARK if choice == "dark" or (choice != "light" and system_is_dark()) else LIGHT
    if wanted is _applied:
        return False
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if not _applied:
        application.setStyle("Fusion")
    _applied = wanted
    application.setPalette(_palette(wanted))
    sheet = Template((RESOURCES / "window.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(wanted._asdict(), resources=RESOURCES.as_posix()))
    return True


def _palette(c: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.raised), QColor(c.base))
    for color, roles in (
        (c.base, (role.Window, role.Base)),
        (c.panel, (role.AlternateBase, role.ToolTipBase)),
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.faint, (role.PlaceholderText,)),
        (c.accent, (role.Accent, role.Highlight, role.Link, role.LinkVisited)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.muted))
    return palette
