"""First start: the welcome, the example and the application's icon."""

from itertools import count
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QIcon

from workbench.memory.backups import data_folder
from workbench.paths import APP_ID, RESOURCES
from workbench.ui.actions import Action
from workbench.ui.places import Place, lazily
from workbench.ui.window import Window


def install(window: Window) -> None:
    QGuiApplication.setDesktopFileName(APP_ID)
    QGuiApplication.setWindowIcon(QIcon(str(RESOURCES / "icons" / f"{APP_ID}.svg")))
    build = lazily("welcome.WelcomeView", window)
    window.add_place(Place("welcome", "Welcome", build, needs_memory=False))
    for name, title, run in (
        ("welcome", "Welcome", lambda: window.go("welcome")),
        ("example", "Try the Example", lambda: _try_example(window)),
    ):
        window.add_action(Action(name, title, run, "Help", group=10, needs_memory=False))


def _try_example(window: Window) -> None:
    """Always in a file of its own, so that it never mixes with a person's work."""
    if shown := window.open(_unused_path(), create=True):
        hint = "Decide on each proposal. Whatever you choose can be undone."
        job = shown.session.run("load_example").titled("Loading the example")
        job.then(lambda report: shown.toast(report.problem or hint))
        shown.go("review")


def _unused_path() -> Path:
    folder = data_folder() / "examples"
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / f"Example{f' {number}' * (number > 1)}.memory" for number in count(1))
    return next(path for path in paths if not path.exists())
