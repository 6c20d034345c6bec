import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices

from workbench.memory.proposals import Line
from workbench.ui.widgets.basic import tooltip
from workbench.ui.widgets.diff import DiffView
from workbench.ui.widgets.markup import link, markdown
from workbench.ui.widgets.rich import Document
from workbench.ui.widgets.rich_list import RichList


def shown(html):
    document = Document()
    document.setHtml(html)
    return document.toPlainText()


@pytest.mark.parametrize(
    "text",
    [
        "2*a*b and x**2 + y**2 or a * b * c",
        '<img src="/etc/hostname"> <table> *',
        "![picture](file:///etc/hostname) and [run](file:///bin/sh) *",
        r"$a_i * b_j * c$, $$\sum_i *x* $$ and \(\{x\}\) \\ \*",
        "a_i + b_j, __init__, σ* and m[i](x)",
        "&lt; &amp; &#65; *",
        "# of runs *\n> 5\n---",
        "It costs $5 or $6.",
    ],
)
def test_formulas_and_markup_show_as_typed(qapp, text):
    assert shown(markdown(text)) == text
    assert shown(tooltip(text)) == text


def test_markdown_is_rendered():
    html = markdown(
        "**Bold**, *slanted*, `a<b` and [a page](https://example.org/?a=1&b=2)\n\n- one"
    )
    for part in ("<strong>Bold<", "<em>slanted<", "<code>a&lt;b<", "?a=1&amp;b=2", "<li>one<"):
        assert part in html


@given(
    st.lists(
        st.sampled_from(["<img src=x>", "*", "`", "```", "\n", "$", "![a](b)", " ", "{.x}", "- "])
    )
)
def test_no_text_yields_an_image(pieces):
    assert "<img" not in markdown("".join(pieces))


@given(st.lists(st.lists(st.integers(0, 12), unique=True), min_size=2, max_size=4))
def test_a_rich_list_follows_any_keys_and_keeps_its_selection(qapp, lists):
    view = RichList("Numbers", str)
    for keys in lists:
        chosen = view.selected_keys()
        view.set_keys(keys)
        assert view.keys == keys
        assert set(chosen) & set(keys) <= set(view.selected_keys())
        view.select(keys[0] if keys else None)


def test_only_rows_on_screen_are_rendered(qtbot):
    rendered = set()
    view = RichList("Numbers", lambda key: rendered.add(key) or "word " * (key % 40))
    qtbot.addWidget(view)
    view.show()
    view.set_keys(range(50_000), afresh=True)
    view.select(40_000)
    assert view.viewport().rect().contains(view.visualRect(view.currentIndex()))
    assert len(rendered) < 60


def test_links_lead_to_records_or_the_web_and_nowhere_else(qtbot, monkeypatch):
    went = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: went.append(url.toString()))
    rows = [
        link("Record", "k1 2"),
        markdown("[Web page](https://example.org)"),
        '<a href="file:///bin/sh">Program</a>',
    ]
    view = RichList("Links", rows.__getitem__)
    qtbot.addWidget(view)
    view.show()
    view.set_keys(range(3))
    view.linked.connect(went.append)
    for row in range(3):
        point = QPoint(20, view.rowViewportPosition(row) + view.rowHeight(row) // 2)
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert went == ["k1 2", "https://example.org"]


def test_a_diff_shows_a_changed_link_target_and_signs(qtbot):
    view = DiffView()
    qtbot.addWidget(view)
    view.show_lines([Line("k", "Reword", "See [it](old.md).", "See [it](new.md).")])
    assert view.text().split() == [
        "Reword",
        "−",
        "See",
        "[it](old.md).",
        "+",
        "See",
        "[it](new.md).",
    ]
