"""The timeline of changes, and checkpoints."""

from PySide6.QtWidgets import QInputDialog

from workbench.ui.actions import Action
from workbench.ui.places import Place, lazily
from workbench.ui.window import Window


def install(window: Window) -> None:
    build = lazily("history.HistoryView", window)
    window.add_place(Place("history", "History", build, 70, icon="history", shortcut="Ctrl+5"))
    window.add_action(
        Action(
            "checkpoint", "Name a Checkpoint…", lambda: name_checkpoint(window), "Edit", group=15
        )
    )


def name_checkpoint(window: Window, point: int | None = None) -> None:
    def save(name: str) -> None:
        job = window.session.write(lambda: window.memory.checkpoint(name, point))
        job.then(lambda made: window.toast(f"History now has the checkpoint “{made.name}”."))

    dialog = QInputDialog(window)
    dialog.setWindowTitle("Name a Checkpoint")
    dialog.setLabelText("A name for this state, to compare with it or go back to it later:")
    dialog.textValueSelected.connect(save)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
