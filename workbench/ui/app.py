"""Running the window."""

import gc
from importlib import import_module
from pathlib import Path


def run(path: Path | None) -> int:
    """Show the memory at `path`, or else the one that was open last."""
    gc.disable()  # Nearly all that starting makes will last, so collecting would only cost time.
    import_module("workbench.api")  # First, as PySide reads the source of each later import.
    from workbench.ui.startup import start

    application = start(path)
    gc.freeze()
    gc.enable()
    return application.exec()
