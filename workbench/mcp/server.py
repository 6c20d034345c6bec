"""The memory as tools for agents. None changes it: what an agent submits waits for review."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator
from functools import wraps
from typing import Annotated, Any

import msgspec
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from workbench import WorkbenchError, __version__
from workbench.api import Memory
from workbench.memory.filters import Filter, passing
from workbench.memory.records import Chunk, Concept, Conflict, Kind
from workbench.search.recall import Recalled, described, relation_wording
from workbench.task import UNWATCHED, Task
from workbench.text import shorten

Json = dict[str, Any]
Limit = Annotated[int, Field(ge=1, le=500)]
Offset = Annotated[int, Field(ge=0)]

_ABOUT = (
    "A memory that a person curates by hand. Search it or ask it before you rely on your own "
    "knowledge. What you submit waits for that person's review, and is not found until then."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_QUEUES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


def build(memory: Memory) -> MCPServer:
    guide = memory.guidance()
    mission = guide.mission and f"Its mission: {guide.mission}"
    instructions = "\n".join(filter(None, (_ABOUT, mission, guide.instructions())))
    server = MCPServer(
        "Memory Workbench", instructions=instructions, version=__version__, log_level="WARNING"
    )
    for name in (name for name in vars(Tools) if not name.startswith("_")):
        kind = _QUEUES if name.startswith("submit") else _READS
        server.add_tool(_served(memory, name), annotations=kind)
    return server


class Tools:
    """Each public method is a tool, and its docstring is what an agent reads."""

    def __init__(self, memory: Memory, task: Task) -> None:
        self._memory, self._store, self._task = memory, memory.store, task

    def search(
        self,
        query: str,
        kinds: tuple[Kind, ...] = (),
        tags: tuple[str, ...] = (),
        concepts: tuple[str, ...] = (),
        sources: tuple[str, ...] = (),
        since: str = "",
        until: str = "",
        hops: Annotated[int, Field(ge=0, le=3)] = 0,
        budget: Annotated[int, Field(ge=1, le=20_000)] = 500,
    ) -> Json:
        """Find reviewed statements (chunks) and pages, best first, in `budget` tokens of text.

        `hops` follows relations between concepts. Dates are YYYY, YYYY-MM or YYYY-MM-DD.
        Analogies and gaps are not facts, and are found only when `kinds` names them.
        """
        filter = Filter(
            kinds=kinds, tags=tags, concepts=concepts, sources=sources, since=since, until=until
        )
        found = self._memory.recall(query, filter, hops=hops, budget=budget, task=self._task)
        pages = [{"id": hit.id, "name": hit.concept} for hit in self._memory.search_pages(query, 5)]
        return {"chunks": list(map(_chunk, found.chunks)), "pages": pages}

    def ask(self, question: str, tags: tuple[str, ...] = (), passages: bool = False) -> Json:
        """Get a cited answer from reviewed knowledge, or the status "unknown".

        With the status "unwritten" no model was at hand, and you get the relevant statements.
        `passages` also admits source text that nobody has reviewed; it is labelled as such.
        """
        answer = self._memory.ask(question, Filter(tags=tags), passages=passages, task=self._task)
        citations = [{"id": g.id, "type": g.type, "disputed": g.disputed} for g in answer.citations]
        based_on = {
            "read": [ground.id for ground in answer.based_on],
            "directives": answer.directives,
        }
        return {
            "status": answer.status,
            "text": answer.text,
            "citations": citations,
            "based_on": based_on,
        }

    def read_concept(self, name: str, limit: Limit = 100, offset: Offset = 0) -> Json:
        """Read a concept by its name, alias or id: its chunks, relations and sub-concepts."""
        store = self._store
        with store.file.reading():
            concept = store.tree.concept(name)
            ids = store.tree.chunk_ids(concept.id)
            usable = passing(store, Filter(), ids)
            ids = [id for id in ids if id in usable]
            children = store.records.many(Concept, store.tree.child_ids(concept.id))
            return {
                "name": concept.name,
                "aliases": concept.aliases,
                "description": concept.description,
                "tags": concept.tags,
                "parents": [parent.name for parent in store.tree.ancestors(concept)],
                "children": [child.name for child in children],
                "relations": [relation_wording(store, r) for r in store.tree.relations(concept.id)],
                "chunks": list(map(_chunk, described(store, ids[offset : offset + limit]))),
                "total": len(ids),
            }

    def list_pages(self) -> Json:
        """List the pages: standing questions whose answers are kept up to date."""
        fields = ("id", "name", "folder", "question")
        return {"pages": [{f: getattr(page, f) for f in fields} for page in self._memory.pages()]}

    def read_page(self, page: str) -> Json:
        """Read a page by its name or id. Paragraphs that no longer hold are left out."""
        view = self._memory.page(page)
        left_out = sum(paragraph.stale for paragraph in view.paragraphs)
        return {"text": view.text(stale=False), "stale": bool(view.causes), "left_out": left_out}

    def list_gaps(self, limit: Limit = 50, offset: Offset = 0) -> Json:
        """List the open questions that the memory cannot answer yet."""
        ids = self._store.tree.open_gap_ids()
        gaps = described(self._store, ids[offset : offset + limit])
        listed = [{"id": gap.id, "concept": gap.concept, "question": gap.text} for gap in gaps]
        return {"gaps": listed, "total": len(ids)}

    def list_conflicts(self, limit: Limit = 50, offset: Offset = 0) -> Json:
        """List the open contradictions. A statement that is not `reviewed` is no knowledge."""
        with self._store.file.reading():
            conflicts = self._store.records.where(Conflict, status="open")
            listed = [
                {"id": c.id, "statements": list(self._sides(c))}
                for c in conflicts[offset : offset + limit]
            ]
        return {"conflicts": listed, "total": len(conflicts)}

    def submit_text(
        self, text: str, context: Context, title: str = "", verbatim: bool = True
    ) -> Json:
        """Offer new knowledge, as complete sentences that each stand alone, for review.

        With `verbatim` off, the local model picks and rewords the key claims, which takes longer.
        """
        agent = _agent(context)
        report = self._memory.ingest_text(
            text, title, verbatim=verbatim, author=agent, task=self._task
        )
        return {"summary": report.summary}

    def submit_correction(self, chunk_id: str, text: str, reason: str, context: Context) -> Json:
        """Offer a corrected wording of a chunk for review, with the reason for it."""
        id = self._memory.correct(chunk_id, text, reason, author=_agent(context), task=self._task)
        return {"summary": "The correction waits for review.", "proposal": id}

    def _sides(self, conflict: Conflict) -> Iterator[Json]:
        for statement, id in (
            (conflict.first, conflict.first_id),
            (conflict.second, conflict.second_id),
        ):
            text = self._store.records.get(Chunk, id).text if id else statement.text
            yield {"id": id, "concept": statement.concept, "text": text, "reviewed": bool(id)}


def _chunk(chunk: Recalled) -> Json:
    """Without empty fields, since every token costs the agent."""
    fields = msgspec.structs.asdict(chunk).items()
    return {name: value for name, value in fields if value and name != "stamp"}


def _agent(context: Context) -> str:
    client = context.session.client_params
    return f"{shorten(client.client_info.name if client else '') or 'unnamed'} (agent)"


def _served(memory: Memory, name: str) -> Callable[..., Awaitable[Json]]:
    """A tool that stops when its client cancels, and whose errors keep their message."""

    @wraps(getattr(Tools(memory, UNWATCHED), name))
    async def run(**arguments: Any) -> Json:
        ended = threading.Event()
        tool: Callable[..., Json] = getattr(Tools(memory, Task(cancelled=ended.is_set)), name)
        try:
            # Unlike the SDK's threads these last, and each holds a connection to the file.
            return await asyncio.to_thread(tool, **arguments)
        except WorkbenchError as error:
            raise ToolError(str(error)) from error
        finally:
            ended.set()

    return run
