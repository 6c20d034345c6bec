"""Small dialogs. None of them blocks."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from workbench.ui.widgets.basic import Item, button, column, row
from workbench.ui.widgets.rich import RichText


def dialog(
    parent: QWidget, title: str, *items: Item, verb: str = "", run: Callable[[], object] = bool
) -> QDialog:
    """`items` from top to bottom, then Cancel and `verb`, or just Close."""
    made = QDialog(parent)
    made.setWindowTitle(title)
    made.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    made.setMinimumWidth(520)
    buttons = row(None, button("Cancel" if verb else "Close", made.reject))
    if verb:
        buttons.addWidget(accept := button(verb, made.accept, "primary"))
        accept.setDefault(True)
        made.accepted.connect(run)
    made.setLayout(column(*items, buttons, margin=16, spacing=10))
    return made


def show_page(parent: QWidget, title: str, html: str) -> None:
    text = RichText(title)
    text.show_html(html)
    page = dialog(parent, title, text)
    page.resize(720, 560)
    page.open()
