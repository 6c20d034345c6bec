import asyncio
import json

import pytest
from mcp import Client
from mcp.types import Implementation

from tests.support.bakery import QUESTION, change, copyist, stock
from workbench.mcp.server import build
from workbench.memory.edits import Create, delete
from workbench.memory.records import Conflict, Statement


@pytest.fixture
def bakery(memory):
    return stock(memory)


@pytest.fixture
def call(memory):
    """Calls a tool through the SDK's client; gives its result, or else its error message."""

    async def session(tool, arguments):
        async with Client(
            build(memory), client_info=Implementation(name="scout", version="1")
        ) as client:
            return await client.call_tool(tool, arguments)

    def call(tool, **arguments):
        cursor = memory.store.history.cursor()
        result = asyncio.run(session(tool, arguments))
        assert memory.store.history.cursor() == cursor, "No tool may change the memory"
        return result.content[0].text if result.is_error else result.structured_content

    return call


def test_agents_read_only_curated_knowledge(memory, ollama, bakery, call):
    ollama.fallback = copyist
    memory.create_page("Rise", QUESTION, tags=("dough",))
    memory.apply(memory.refresh_page("Rise").proposal_id)
    change(memory, bakery.yeast, standing="unsupported")
    memory.edit("Delete", [delete(bakery.cold)])
    call("submit_text", text="Dough rises best under a full moon.")
    ollama.fallback = lambda request: {"sentences": [{"text": bakery.gluten.text, "notes": [1]}]}
    for result in (
        call("search", query=QUESTION),
        call("read_concept", name="rising"),
        call("read_page", page="Rise"),
        call("ask", question=QUESTION),
    ):
        assert bakery.gluten.text in json.dumps(result)
        assert not any(word in json.dumps(result) for word in ("Yeast", "cold room", "moon"))
    assert call("read_page", page=call("list_pages")["pages"][0]["id"])["left_out"] == 2


def test_gaps_and_conflicts_are_listed_as_what_they_are(memory, bakery, call):
    gap = memory.add("Rising", "Why does rye rise so little?", "gap")
    stored, incoming = (
        memory.store.tree.statement(bakery.cold),
        Statement("Cold helps.", "Temperature"),
    )
    memory.edit("Clash", [Create(Conflict(first=stored, second=incoming, first_id=bakery.cold.id))])
    assert call("list_gaps") == {
        "gaps": [{"id": gap.id, "concept": "Rising", "question": gap.text}],
        "total": 1,
    }
    (conflict,) = call("list_conflicts")["conflicts"]
    assert [side["reviewed"] for side in conflict["statements"]] == [True, False]


def test_submissions_wait_for_review_in_the_agents_name(memory, bakery, call):
    correction = {"chunk_id": bakery.cold.id, "text": "Cold slows dough down.", "reason": "Shorter"}
    call("submit_text", text="Rye flour holds very little gluten.", title="Rye")
    call("submit_correction", **correction)
    assert [card.proposal.author for card in memory.review()] == ["scout (agent)"] * 2
    assert "already waits" in call("submit_correction", **correction)
    memory.apply_all()
    assert memory.store.records.find(bakery.cold.id).text == "Cold slows dough down."


def test_mistakes_get_their_plain_message(memory, bakery, call):
    change(memory, bakery.cold, locked=True)
    assert "no concept called" in call("read_concept", name="Icing")
    assert "not a date" in call("search", query="dough", since="May")
    assert "no chunk" in call("submit_correction", chunk_id="k0", text="A.", reason="")
    assert "locked" in call("submit_correction", chunk_id=bakery.cold.id, text="A.", reason="")
    assert "empty" in call("submit_correction", chunk_id=bakery.yeast.id, text=" ", reason="")
    assert not memory.review()
