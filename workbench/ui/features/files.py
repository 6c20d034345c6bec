"""New, Open, Open Recent and Save a Copy."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from workbench.ui.actions import Action
from workbench.ui.window import Window

SUFFIX = ".memory"
_MEMORIES = f"Memories (*{SUFFIX});;All files (*)"
_RECENT = 8


def install(window: Window) -> None:
    always = partial(Action, menu="File", group=10, needs_memory=False)
    recent = [
        always(f"recent-{number}", name, partial(window.open, Path(name)), menu="File/Open Recent")
        for number, name in enumerate(_recent(window))
    ]
    for action in (
        always("new", "New Memory…", partial(_new, window), shortcut="Ctrl+N"),
        always("open", "Open…", partial(_open, window), shortcut="Ctrl+O"),
        *recent,
        Action(
            "save-copy", "Save a Copy…", partial(_save_copy, window), "File", "Ctrl+Shift+S", 10
        ),
        always("quit", "Quit", window.close, shortcut="Ctrl+Q", group=90),
    ):
        window.add_action(action)


def file_dialog(
    window: Window,
    title: str,
    kinds: str,
    mode: QFileDialog.FileMode,
    take: Callable[[list[Path]], object],
) -> QFileDialog:
    """Opens without blocking, in the folder that was last used for the same purpose."""

    def chosen(names: list[str]) -> None:
        window.state.setValue(f"folder/{title}", str(Path(names[0]).parent))
        take([Path(name) for name in names])

    dialog = QFileDialog(
        window, title, window.state.text(f"folder/{title}", str(Path.home())), kinds
    )
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
    dialog.filesSelected.connect(chosen, Qt.ConnectionType.QueuedConnection)
    dialog.open()
    return dialog


def _recent(window: Window) -> list[str]:
    """The other memories that were open lately. This one is noted as the latest."""
    own = [str(window.memory.path)] if window.has_memory else []
    others = [name for name in window.state.words("recent") if name not in own][:_RECENT]
    window.state.setValue("recent", own + others)
    return others


def _new(window: Window) -> None:
    def create(paths: list[Path]) -> None:
        if paths[0].exists():
            opening = ("Open it", partial(window.open, paths[0]))
            window.toast(
                f"{paths[0].name} exists, and a new memory never replaces a file.", opening
            )
        else:
            window.open(paths[0], create=True)

    dialog = file_dialog(window, "New memory", _MEMORIES, QFileDialog.FileMode.AnyFile, create)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)


def _open(window: Window) -> None:
    mode = QFileDialog.FileMode.ExistingFile
    file_dialog(window, "Open a memory", _MEMORIES, mode, lambda paths: window.open(paths[0]))


def _save_copy(window: Window) -> None:
    def save(paths: list[Path]) -> None:
        job = window.session.read(partial(window.memory.save_copy, paths[0], overwrite=True))
        job.titled("Saving a copy").then(lambda path: window.toast(f"Saved a copy as {path}."))

    file_dialog(window, "Save a copy", _MEMORIES, QFileDialog.FileMode.AnyFile, save)
