"""Times the window. It runs as a process of its own, and prints JSON.

window.py empty | start MEMORY | use MEMORY TEXT FOLDER
"""

import json
import statistics
import sys
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow


def pump(until):
    while not until():
        QApplication.processEvents()
        time.sleep(0.001)
    QApplication.processEvents()


def show(window):
    window.show()
    pump(window.windowHandle().isExposed)
    window.repaint()


def use(window, text, folder):
    from PySide6.QtTest import QTest

    from tests.benchmarks.speed.memories import BIG_CONCEPT
    from tests.support import furnished

    def timed(step):
        started = time.perf_counter()
        step()
        pump(lambda: not window.jobs.unfinished)
        window.repaint()
        return time.perf_counter() - started

    def median(steps):
        return statistics.median(map(timed, steps))

    def longest_stall(step):
        ticks = [time.perf_counter()]
        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        timed(step)
        timer.stop()
        return max(later - earlier for earlier, later in pairwise(ticks))

    def type_a_search():
        window.trigger("search")
        field = window.sidebar.findChild(QLineEdit)
        for letter in "cells of the immune system":
            QTest.keyClicks(field, letter)
            QTest.qWait(120)

    def sweep():
        job = window.session.run("propose", "detect-conflict")
        QTimer.singleShot(10_000, job.cancel)

    def import_and_index():
        rows = ({"concept": "New", "text": f"{n}: {line}"} for n, line in enumerate(lines * 10))
        Path(folder, "new.jsonl").write_text("\n".join(map(json.dumps, rows)))
        window.session.run("import_", Path(folder, "new.jsonl"))

    def open_a_book():
        window.go(book.id)
        QTest.qWait(2000)

    lines = Path(text).read_text("utf-8").split(". ")
    tree, results = window.session.store.tree, {}
    QTest.qWait(3000)
    pump(lambda: not window.jobs.unfinished)
    results["open a concept"] = median(partial(window.go, id) for id in tree.child_ids(None)[1:12])
    big = tree.concept(BIG_CONCEPT).id
    results["open the big concept"] = median([partial(window.go, big)])
    timed(partial(window.go, "review"))
    review = window.navigator.view("review")
    results["next proposal"] = median([partial(review.step, 1)] * 11)
    results["apply"] = median([review.apply] * 11)
    results["undo"] = median([partial(window.trigger, "undo")] * 11)
    book, _ = furnished.source(window.memory, "\n\n".join(lines * (10**6 // len("".join(lines)))))
    stalls = {
        "opening a book": open_a_book,
        "typing a search": type_a_search,
        "ingesting": partial(window.session.run, "ingest", text, verbatim=True),
        "importing and indexing": import_and_index,
        "sweeping": sweep,
        "exporting": partial(window.session.run, "export", Path(folder, "window.jsonl")),
    }
    return results | {
        f"longest stall, {name}": longest_stall(step) for name, step in stalls.items()
    }


def main(mode, memory=None, *more):
    application = QApplication([])

    def report(window):
        show(window)
        print(json.dumps(use(window, *more) if mode == "use" else {}), flush=True)
        window.close()

    if mode == "empty":
        window = QMainWindow()
        window.resize(1280, 720)
        report(window)
    else:
        from workbench.cli import cli

        QTimer.singleShot(0, lambda: report(shown(application)))
        cli([memory])


def shown(application):
    return next(widget for widget in application.topLevelWidgets() if widget.isVisible())


if __name__ == "__main__":
    main(*sys.argv[1:])
