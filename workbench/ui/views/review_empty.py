"""Why there is nothing to review, and what to do next."""

from collections.abc import Callable
from functools import partial

from workbench.errors import ModelUnavailable
from workbench.memory.history import Status
from workbench.text import counted
from workbench.ui.features.ingest import resume
from workbench.ui.views.review_filters import Filters
from workbench.ui.widgets.empty import Step
from workbench.ui.window import Window

Explanation = tuple[str, str, list[Step]]


def why_empty(window: Window, filters: Filters, show: Callable[[Status], None]) -> Explanation:
    status, queue = filters.status, window.session.store.queue
    if filters.fields:
        return "No proposal matches", "", [("Clear the filters", partial(show, status))]
    if status != "pending":
        return f"No proposal is {status}", "", [("Show the pending", partial(show, "pending"))]
    if any(lane == "long" and job.title for job, lane in window.jobs.unfinished.items()):
        return "Working on it", "Proposals appear here as soon as they are ready.", []
    steps: list[Step] = [
        ("Add sources…", partial(window.trigger, "ingest")),
        ("Paste text…", partial(window.trigger, "paste-text")),
    ]
    if outdated := queue.count("outdated"):
        steps.append((f"See {outdated:,} outdated", partial(show, "outdated")))
    if unfinished := window.session.browsing.unfinished_sources():
        return _reading_stopped(window, unfinished)
    if decided := queue.count("applied") + queue.count("rejected"):
        return "All reviewed", f"You have decided on {counted(decided, 'proposal')}.", steps
    text = "Drop papers or notes on this window. What they would add to the memory appears here."
    return "Nothing to review yet", text, steps


def _reading_stopped(window: Window, source_ids: list[str]) -> Explanation:
    def read_on(verbatim: bool) -> None:
        for id in source_ids:
            resume(window, id, verbatim=verbatim)

    steps: list[Step] = [
        ("Read on", partial(read_on, False)),
        ("Read on verbatim", partial(read_on, True)),
    ]
    if isinstance(error := window.jobs.last_error.get("long"), ModelUnavailable):
        set_up = ("Set up a model…", partial(window.trigger, "model-setup"))
        return "The model is not available", str(error), [set_up, *steps]
    text = f"The queue is empty, with {counted(len(source_ids), 'source')} not fully read."
    return (
        "All reviewed so far",
        text,
        [*steps, ("See the sources", partial(window.go, source_ids[0]))],
    )
