"""The lists of what needs attention, and the sources."""

from workbench.memory.records import Conflict, Source
from workbench.ui.places import Place, lazily
from workbench.ui.window import Window


def install(window: Window) -> None:
    if not window.has_memory:
        return
    browsing, records = window.session.browsing, window.session.store.records
    conflicts, gaps = lazily("conflicts.ConflictsView", window), lazily("lists.GapsView", window)
    doubts, sources = lazily("lists.DoubtsView", window), lazily("sources.SourcesView", window)

    def source_count() -> int:
        return records.count(Source, removed=False)

    for place in (
        Place(
            "conflicts",
            "Conflicts",
            conflicts,
            20,
            browsing.conflict_count,
            "conflict",
            opens=(Conflict,),
        ),
        Place("gaps", "Gaps", gaps, 30, browsing.gap_count, "gap"),
        Place(
            "doubts", "Another look", doubts, 35, browsing.doubt_count, "flag", hide_when_zero=True
        ),
        Place("sources", "Sources", sources, 60, source_count, "source", "Ctrl+2", (Source,)),
    ):
        window.add_place(place)
