"""What a blank pane says for itself."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.ui.widgets.basic import MARGIN, button, column, label, row

Step = tuple[str, Callable[[], object]]  # A button's text, and what it does.


class EmptyState(QWidget):
    """A heading, a sentence on why, and the next steps. The first step is the primary one."""

    def __init__(self, title: str = "", text: str = "", *steps: Step) -> None:
        super().__init__()
        self.title, self.text = label(role="heading", wrap=True), label(role="muted", wrap=True)
        for each in (self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = row()
        self._said: tuple[str, ...] = ()
        middle = column(None, self.title, self.text, 6, row(None, self._buttons, None), None, 40)
        layout = row(None, middle, None, margin=MARGIN)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        self.explain(title, text, *steps)

    def explain(self, title: str, text: str = "", *steps: Step) -> None:
        self._steps = steps
        said = (title, text, *(name for name, _ in steps))
        if said == self._said:
            return
        self._said = said
        self.title.setText(title)
        self.text.setText(text)
        while (item := self._buttons.takeAt(0)) and (old := item.widget()):
            if old.hasFocus():  # Or Qt would pass the focus to some other pane.
                self.setFocus()
            old.hide()
            old.deleteLater()
        for number, (name, _) in enumerate(steps):
            made = button(name, lambda n=number: self._steps[n][1](), "" if number else "primary")  # type: ignore[misc]
            self._buttons.addWidget(made)


class OrEmpty(QStackedWidget):
    """Shows `content`, or else why there is none.

    As a focus proxy it stands for `focus`, a part of the content, while that can be seen.
    """

    def __init__(self, content: QWidget, focus: QWidget | None = None) -> None:
        super().__init__()
        self._focus = focus or content
        self.empty = EmptyState()
        self.addWidget(content)
        self.addWidget(self.empty)
        self.setFocusProxy(self._focus)

    def fill(self) -> None:
        self._turn(0, self._focus)

    def explain(self, title: str, text: str = "", *steps: Step) -> None:
        self.empty.explain(title, text, *steps)
        self._turn(1, self.empty)

    def _turn(self, page: int, focus: QWidget) -> None:
        if page != self.currentIndex():
            focused = self.window().focusWidget()
            self.setFocusProxy(focus)
            self.setCurrentIndex(page)
            if focused and self.isAncestorOf(focused):
                focus.setFocus()
