"""Short messages in a corner of the window, which take no focus and block nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from workbench.ui.widgets.basic import IconButton, button, column, label, row, set_role
from workbench.ui.widgets.empty import Step

_WIDTH, _GAP, _MOST = 326, 12, 3
_LONGEST = 700


class Toast(QFrame):
    def __init__(self, text: str, steps: tuple[Step, ...], role: str, toasts: "Toasts") -> None:
        super().__init__(toasts.area)
        self.text, self.lasting, self._toasts = text, False, toasts
        set_role(self, role)
        self.setAccessibleName(text)
        words = label(text if len(text) <= _LONGEST else text[:_LONGEST] + "…", wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        buttons = [button(name, run, "quiet") for name, run in steps]
        for each in buttons:
            each.clicked.connect(self.dismiss)
        close = IconButton("close", "Dismiss", self.dismiss)
        for control in (*buttons, close):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        inline = len(buttons) == 1 and len(steps[0][0]) < 8
        top = row(4, words, *(buttons if inline else ()), close, spacing=4)
        top.setStretch(1, 1)
        below = () if inline or not buttons else (row(None, *buttons, spacing=0),)
        self.setLayout(column(top, *below, margin=8, spacing=2))

    def dismiss(self) -> None:
        self._toasts.remove(self)


class Toasts(QObject):
    def __init__(self, area: QWidget) -> None:
        super().__init__(area)
        self.area = area
        self.shown: list[Toast] = []
        area.installEventFilter(self)

    def add(self, text: str, *steps: Step, error: bool = False, lasting: bool = False) -> Toast:
        for old in [toast for toast in self.shown if not toast.lasting or toast.text == text]:
            self.remove(old)
        if len(self.shown) == _MOST:
            self.remove(self.shown[0])
        toast = Toast(text, steps, "alert" if error else "toast", self)
        toast.lasting = lasting or error
        if not toast.lasting:
            QTimer.singleShot(4000 + 40 * len(text), toast, toast.dismiss)
        self.shown.append(toast)
        toast.show()
        self._arrange()
        return toast

    def remove(self, toast: Toast) -> None:
        if toast in self.shown:
            self.shown.remove(toast)
            toast.hide()
            toast.deleteLater()
            self._arrange()

    def clear(self, saying: str | None = None) -> None:
        """Remove all, or those with this text."""
        for toast in [toast for toast in self.shown if saying in (None, toast.text)]:
            self.remove(toast)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _arrange(self) -> None:
        bottom = self.area.height() - 88  # Above the buttons at the foot of a view.
        for toast in reversed(self.shown):
            height = toast.heightForWidth(_WIDTH)
            toast.setGeometry(self.area.width() - _WIDTH - _GAP, bottom - height, _WIDTH, height)
            toast.raise_()
            bottom -= height + _GAP // 2
