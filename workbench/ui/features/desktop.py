"""Desktop habits: undo, back and forward, the palette, the theme and help."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from workbench import __version__
from workbench.memory.history import Change
from workbench.text import shorten
from workbench.ui.actions import Action
from workbench.ui.widgets.basic import message_box
from workbench.ui.window import TITLE, Window, log_file

_always = partial(Action, needs_memory=False)


def install(window: Window) -> None:
    def about() -> None:
        text = f"{TITLE} {__version__}\n\nA local model proposes; you decide."
        message_box(window, TITLE, text).open()

    def open_log() -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(log_file()))

    def is_busy() -> bool:
        return bool(window.progress.titled_jobs())

    go, cancel = window.navigator, window.progress.cancel
    palette, keys = partial(_show_palette, window), partial(_show_shortcuts, window)
    for action in (
        _stepping(window, "undo", "Ctrl+Z"),
        _stepping(window, "redo", "Ctrl+Shift+Z | Ctrl+Y"),
        Action("cancel", "Cancel the Running Job", cancel, "Edit", "Ctrl+.", 70, is_busy),
        _always("palette", "Command Palette…", palette, "View", "Ctrl+K | Ctrl+Shift+P", 10),
        _always("dismiss", "Dismiss Messages", window.toasts.clear, "View", "Shift+Esc", 10),
        *(_theme(window, choice) for choice in ("system", "light", "dark")),
        Action("back", "Back", go.back, "Go", "Alt+Left", 10, lambda: bool(go.behind)),
        Action("forward", "Forward", go.forward, "Go", "Alt+Right", 10, lambda: bool(go.ahead)),
        _always("keys", "Keyboard Shortcuts", keys, "Help", "F1", 10),
        _always("log", "Open the Log", open_log, "Help", group=80),
        _always("about", f"About {TITLE}", about, "Help", group=80),
    ):
        window.add_action(action)
    window.progress.appeared.connect(window.registry.update)


def _stepping(window: Window, verb: str, keys: str) -> Action:
    """Undo or Redo, which names its target."""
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

    name = verb.capitalize()
    return Action(verb, name, run, "Edit", keys, 10, lambda: bool(target()), live_title=title)


def _theme(window: Window, choice: str) -> Action:
    def is_chosen() -> bool:
        return (window.state.text("theme") or "system") == choice

    title, run = f"{choice.capitalize()} Theme", partial(window.set_theme, choice)
    return _always(f"theme-{choice}", title, run, "View", group=20, checked=is_chosen)


def _show_palette(window: Window) -> None:
    from workbench.ui.views.palette import show_palette

    show_palette(window)


def _show_shortcuts(window: Window) -> None:
    from workbench.ui.views.palette import show_shortcuts

    show_shortcuts(window)
