import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPushButton

from tests.support.states import propose, sourced_chunk, store_source
from workbench.ui.theme import colors
from workbench.ui.views.overview_plot import round_levels


def test_the_overview_follows_the_memory_from_empty(ui, window, memory):
    view = ui.go("overview")
    assert "Nothing to count yet" in ui.text()
    _, spans = store_source(memory, "Paper", "One two three.", "Four five.")
    first, second = (propose(memory, sourced_chunk(memory, "A", span)) for span in spans)
    memory.apply(first)
    memory.reject(second)
    memory.add("A", "Why?", "gap")
    ui.settle()
    assert [count.text() for count in view.counts.values()] == ["0", "1", "0"]
    for words in ("add 50%", "1 applied, 1 rejected", "5 words in sources, 4 in chunks"):
        assert words in ui.text()
    image = view.plot.grab().toImage()
    column = {image.pixelColor(image.width() // 2, y).name() for y in range(image.height())}
    assert QColor(colors().accent).name() in column


@pytest.mark.parametrize(("number", "place"), list(enumerate(["conflicts", "gaps", "doubts"])))
def test_each_figure_leads_to_its_list(ui, window, memory, number, place):
    memory.add("A", "One.")
    ui.go("overview").findChildren(QPushButton)[number].click()
    assert window.navigator.location.place == place


def test_the_axis_has_a_few_round_levels_for_any_size():
    for highest in (*range(130), 999, 1001, 54_321, 9_999_999):
        levels = round_levels(highest)
        assert 2 <= len(levels) <= 6
        assert levels[-1] >= highest
        assert str(levels.step).rstrip("0") in "125"
