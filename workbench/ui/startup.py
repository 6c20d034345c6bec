"""The application: its log, its handling of bugs, and its first window."""

import logging
import signal
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

import workbench
from workbench.errors import WorkbenchError
from workbench.paths import APP_NAME
from workbench.ui.state import State
from workbench.ui.window import Window, log_file


def start(path: Path | None) -> QCoreApplication:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    application.setApplicationName(APP_NAME)
    application.setApplicationVersion(workbench.__version__)
    _start_log()
    sys.excepthook = _report
    sys.setswitchinterval(0.001)  # So that a large write on a thread leaves the window fluid.
    signal.signal(signal.SIGINT, lambda *_: QApplication.closeAllWindows())
    first_window(path).show()
    return application


def first_window(path: Path | None, *, background: bool = True) -> Window:
    """On `path`, which is created if it is missing, or else on the memory that was open last."""
    last = [Path(name) for name in State().words("recent")[:1] if Path(name).exists()]
    chosen = path or next(iter(last), None)
    try:
        memory = workbench.open(chosen, create=bool(path)) if chosen else None
        return Window(memory, background=background)
    except WorkbenchError as error:
        window = Window(None, background=background)
        window.refuse(chosen or Path(), error)
        return window


def _start_log() -> None:
    try:
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1 << 20, backupCount=1, encoding="utf-8")
    except OSError:
        return  # Errors then go to the terminal.
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(message)s")


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if Window.all_open:
        Window.all_open[-1].show_error(error)
    else:
        logging.error("Unexpected error", exc_info=error)
        sys.__excepthook__(kind, error, trace)
