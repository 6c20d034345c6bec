import asyncio
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

import workbench
from tests.support.bakery import QUESTION, change, copyist, says, stock
from tests.support.fake_ollama import Raw
from workbench.memory.edits import delete
from workbench.ui.features.background import Chores

RISES = "The dough rises because gluten traps the gas."
TEA = ("Ben drinks black tea every morning.", "Ben drinks black tea at breakfast.")


@pytest.fixture
def bakery(memory):
    return stock(memory)


@pytest.fixture
def page(memory, ollama, bakery):
    ollama.fallback = copyist
    made = memory.create_page("Rise <b>", QUESTION, folder="Bread/Dough", tags=("dough",))
    memory.apply(memory.refresh_page(made.id).proposal_id)
    return made


def ask(ui, question):
    view = ui.go("ask")
    view.question.clear()
    ui.type(question)
    ui.press(Qt.Key.Key_Return)
    return view


def test_an_answer_links_to_its_chunks_and_becomes_a_page(ui, window, memory, ollama, bakery):
    ollama.script(says(RISES))
    view = ask(ui, QUESTION)
    assert f"{RISES} [1] ✓" in ui.text()
    ui.click("Save as a page")
    ui.click("Create", ui.dialog())
    assert window.navigator.location.place == "pages"
    assert RISES in ui.text()
    ui.go("ask")
    view.text.linked.emit("1")
    assert window.navigator.location.target in (bakery.gluten.id, bakery.gluten.concept_id)


def test_what_is_not_known_can_be_recorded_as_a_gap(ui, window, memory, ollama, bakery):
    ask(ui, "Who won at <i>Waterloo</i>?")
    assert "Who won at <i>Waterloo</i>?\nThe memory does not know." in ui.text()
    ui.click("Record as a gap")
    assert len(memory.store.tree.open_gap_ids()) == 1


def test_a_filtered_context_is_copied(ui, window, bakery):
    view = ui.go("ask")
    ui.click("Filter")
    view.filters.concept.setText("Tools")
    ui.click("Copy context")
    assert QGuiApplication.clipboard().text() == f"## Tools\n- {bakery.knife.text}"


def test_an_answer_can_be_stopped(ui, window, ollama, bakery, qtbot):
    ollama.script(Raw(wait=(release := threading.Event())))
    window.go("ask", QUESTION)
    qtbot.waitUntil(lambda: bool(ollama.requests), timeout=30_000)
    ui.click("Stop")
    release.set()
    assert "Answers from what you have reviewed" in ui.text()
    assert not ui.toasts()


def test_a_stale_page_says_why_and_is_refreshed_through_review(ui, window, memory, bakery, page):
    view = ui.go(page.id)
    assert view.tree.currentItem().parent().parent().text(0) == "Bread"
    memory.edit("Delete", [delete(bakery.cold)])
    ui.settle()
    assert f"Deleted: {bakery.cold.text}" in ui.text()
    assert view.tree.currentItem().text(1) == "stale"
    ui.click("Refresh")
    ui.click("Review the refresh")
    assert window.navigator.location == ("review", memory.page(page.id).waiting)
    memory.apply_all()
    ui.go(page.id)
    assert "Up to date" in ui.text()


def test_a_hand_edit_is_saved_on_leaving(ui, window, memory, page):
    view = ui.go(page.id)
    ui.click("Edit", view)
    view.pane.editor.appendPlainText("\nMy own <b>remark</b>.")
    ui.go("ask")
    ui.go(page.id)
    assert "My own <b>remark</b>. yours" in ui.text()


def test_text_that_clashes_with_another_edit_is_not_lost(ui, window, memory, page):
    view = ui.go(page.id)
    ui.click("Edit", view)
    view.pane.editor.setPlainText("Mine.")
    memory.write_page(page.id, "Theirs.")
    ui.click("Save", view)
    assert memory.page(page.id).source == "Theirs."
    ui.click("Edit", view)
    ui.click("Save", view)
    assert memory.page(page.id).source == "Mine."


def test_the_page_form_keeps_what_was_typed_when_it_is_refused(ui, window, memory):
    ui.go("pages")
    ui.click("New page")
    dialog = ui.dialog()
    dialog.name.setText("Crust")
    ui.click("Create", dialog)
    assert "The question is empty." in ui.text(dialog)
    dialog.question.setText("What makes a crust?")
    dialog.policy.setCurrentIndex(2)
    ui.click("Create", dialog)
    assert [(p.name, p.policy, p.interval) for p in memory.pages()] == [("Crust", "schedule", 60)]
    assert "not been written" in ui.text()


def test_guidance_is_edited_in_one_undo_step(ui, window, memory):
    ui.trigger("guidance")
    dialog = ui.dialog()
    dialog.mission.setPlainText("Baking")
    dialog.directives.setPlainText("Be brief.\n\nUse grams.")
    ui.click("Save", dialog)
    assert memory.guidance().directives == ("Be brief.", "Use grams.")
    memory.undo()
    assert not memory.guidance().mission


def test_new_facts_refresh_pages_and_are_consolidated_by_themselves(
    ui, window, memory, ollama, bakery, page, qtbot
):
    memory.change_page(page.id, policy="knowledge")
    Chores(window, calm_ms=0)
    ollama.fallback = lambda request: {"sentence": "Ben has black tea for breakfast daily."}
    change(memory, bakery.cold, text="Cold air holds a loaf back.")
    for text in TEA:
        memory.add("Ben", text)
    qtbot.waitUntil(lambda: memory.store.queue.count() == 2, timeout=30_000)
    assert {card.proposal.operator for card in memory.review()} == {"refresh-page", "consolidate"}
    assert not ui.toasts()


def test_background_work_gives_way_and_comes_back(ui, window, memory, ollama, qtbot):
    Chores(window, calm_ms=0)
    ollama.script(Raw(wait=(release := threading.Event())), {"sentence": "Ben has tea daily."})
    for text in TEA:
        memory.add("Ben", text)
    qtbot.waitUntil(lambda: bool(ollama.requests), timeout=30_000)
    own = window.session.run("guidance")
    qtbot.waitUntil(lambda: own.finished, timeout=10_000)
    release.set()
    qtbot.waitUntil(lambda: memory.store.queue.count() == 1, timeout=30_000)


def test_without_a_writer_nothing_runs_or_complains(ui, window, memory, qtbot):
    Chores(window, calm_ms=0)
    for text in TEA:
        memory.add("Ben", text)
    ui.settle()
    qtbot.wait(50)
    assert not window.jobs.unfinished
    assert not ui.toasts()


def test_an_agent_works_on_the_file_that_the_window_has_open(ui, window, memory, bakery, qtbot):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "workbench", "mcp", str(memory.path)],
        env=dict(os.environ),
        cwd=Path(workbench.__file__).parents[1],
    )

    async def agent():
        async with Client(server, client_info=Implementation(name="scout", version="1")) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            (hit, *_) = (await client.call_tool("search", {"query": "knife"})).structured_content[
                "chunks"
            ]
            fix = {"chunk_id": hit["id"], "text": "A bread knife has teeth.", "reason": "Shorter"}
            await client.call_tool("submit_correction", fix)
            await asyncio.to_thread(applied.wait, 60)
            return tools, (await client.call_tool("search", {"query": "teeth"})).structured_content

    applied = threading.Event()
    ui.go("review")
    with ThreadPoolExecutor() as pool:
        talk = pool.submit(asyncio.run, agent())
        try:
            qtbot.waitUntil(lambda: talk.done() or "scout (agent)" in ui.text(), timeout=60_000)
            ui.trigger("apply")
        finally:
            applied.set()
        tools, found = talk.result()
    assert len(tools) == 9
    assert found["chunks"][0]["text"] == "A bread knife has teeth."


def test_answers_and_refreshes_cross_from_the_worker_processes(ui, memory, ollama, bakery, page):
    ui.open(memory, background=True)
    ollama.script(says(RISES))
    ask(ui, QUESTION)
    assert RISES in ui.text()
    ui.click("Refresh", ui.go(page.id))
    assert "is up to date" in ui.toasts()
