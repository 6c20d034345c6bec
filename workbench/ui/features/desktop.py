"""Desktop habits: files, undo, back and forward, the palette, the theme and help."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from workbench import __version__
from workbench.memory.history import Change
from workbench.text import shorten
from workbench.ui.actions import Action
from workbench.ui.widgets.basic import message_box
from workbench.ui.window import TITLE, Window, log_file

SUFFIX = ".memory"
_MEMORIES = f"Memories (*{SUFFIX});;All files (*)"
_RECENT = 8


def install(window: Window) -> None:
    def add(
        name: str, title: str, run: Callable[[], object], menu: str, keys: str, group: int
    ) -> None:
        window.add_action(Action(name, title, run, menu, keys, group, needs_memory=False))

    add("new", "New Memory…", partial(_new, window), "File", "Ctrl+N", 10)
    add("open", "Open…", partial(_open, window), "File", "Ctrl+O", 10)
    for number, name in enumerate(_recent(window)):
        add(f"recent-{number}", name, partial(window.open, Path(name)), "File/Open Recent", "", 10)
    save = partial(_save_copy, window)
    window.add_action(Action("save-copy", "Save a Copy…", save, "File", "Ctrl+Shift+S", 10))
    add("quit", "Quit", window.close, "File", "Ctrl+Q", 90)
    _add_undo(window, "undo", "Ctrl+Z")
    _add_undo(window, "redo", "Ctrl+Shift+Z | Ctrl+Y")
    add(
        "palette",
        "Command Palette…",
        partial(_show, window, "palette"),
        "View",
        "Ctrl+K | Ctrl+Shift+P",
        10,
    )
    for choice in ("system", "light", "dark"):
        _add_theme(window, choice)
    go = window.navigator
    window.add_action(
        Action("back", "Back", go.back, "Go", "Alt+Left", 10, lambda: bool(go.behind))
    )
    window.add_action(
        Action("forward", "Forward", go.forward, "Go", "Alt+Right", 10, lambda: bool(go.ahead))
    )
    cancel, busy = window.progress.cancel, lambda: bool(window.progress.titled_jobs())
    window.add_action(
        Action("cancel", "Cancel the Running Job", cancel, "Edit", "Ctrl+.", 70, busy)
    )
    window.progress.appeared.connect(window.registry.update)
    add("dismiss", "Dismiss Messages", window.toasts.clear, "View", "Shift+Esc", 10)
    add("keys", "Keyboard Shortcuts", partial(_show, window, "shortcuts"), "Help", "F1", 10)
    add(
        "log",
        "Open the Log",
        lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_file())),
        "Help",
        "",
        80,
    )
    about = f"{TITLE} {__version__}\n\nA local model proposes; you decide."
    add("about", f"About {TITLE}", lambda: message_box(window, TITLE, about).open(), "Help", "", 80)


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


def _add_undo(window: Window, verb: str, keys: str) -> None:
    opposite, past = ("redo", "Undid") if verb == "undo" else ("undo", "Redid")

    def target() -> Change | None:
        history = window.session.store.history
        return history.to_undo() if verb == "undo" else history.to_redo()

    def title() -> str:
        change = target()
        return f"{verb.capitalize()} {shorten(change.label, 50) if change else ''}".strip()

    def done(change: Change) -> None:
        back = (opposite.capitalize(), partial(window.trigger, opposite))
        window.toast(f"{past}: {change.label}", back)

    def run() -> None:
        window.navigator.leave()
        window.session.write(getattr(window.memory, verb)).titled(title()).then(done)

    enabled = lambda: target() is not None  # noqa: E731
    window.add_action(
        Action(verb, verb.capitalize(), run, "Edit", keys, 10, enabled, live_title=title)
    )


def _add_theme(window: Window, choice: str) -> None:
    def is_chosen() -> bool:
        return (window.state.text("theme") or "system") == choice

    name, title, run = (
        f"theme-{choice}",
        f"{choice.capitalize()} Theme",
        partial(window.set_theme, choice),
    )
    window.add_action(
        Action(name, title, run, "View", group=20, checked=is_chosen, needs_memory=False)
    )


def _show(window: Window, what: str) -> None:
    from workbench.ui.views import palette

    getattr(palette, f"show_{what}")(window)
