"""What is timed through Python, the command line, MCP and the window."""

import json
import sys
import time
from functools import partial
from itertools import islice

import anyio
from mcp import Client, StdioServerParameters

import workbench
from tests.benchmarks.retrieval import write_rows
from tests.benchmarks.speed.clock import median, process, seconds, spread, start_up, weighed
from tests.benchmarks.speed.memories import rows, sentences
from workbench.memory.records import Chunk
from workbench.operators.context import Context
from workbench.operators.registry import OPERATORS
from workbench.operators.signals import Changes
from workbench.operators.tidy import _ORDER as ORDER
from workbench.search.hybrid import Search
from workbench.task import UNWATCHED

WORKBENCH = [sys.executable, "-m", "workbench"]
SWEEPS = ("detect-conflict", "update", "prune")  # The quality benchmark times their shared sweep.
WINDOW = [sys.executable, "-m", "tests.benchmarks.speed.window"]


def python(path, queries):
    with workbench.open(path) as memory:
        memory.search(queries[0])
        times = [seconds(partial(memory.search, query)) for query in queries]
        results = dict(zip(("search", "search, p95"), spread(times), strict=True))
        results["recall"] = median(partial(memory.recall, query) for query in queries[:21])
        waiting, concepts = memory.store.queue.ids()[:21], memory.store.tree.child_ids(None)[1:22]
        chunks_of = partial(memory.store.records.where, Chunk)
        results["read a concept"] = median(partial(chunks_of, concept_id=id) for id in concepts)
        results["show a proposal"] = median(partial(memory.card, id) for id in waiting)
        results["apply"] = median(partial(memory.apply, id) for id in waiting)
        results["undo"] = median([memory.undo] * len(waiting))
        results["ask, with no writer"] = median(partial(memory.ask, query) for query in queries[:5])
    return results


def command_line(path, queries, scratch):
    search = [*WORKBENCH, "search", path, queries[0]]
    results = {"start to first result": start_up(search), "searching, MB": weighed(search)[2]}
    results["add"] = process([*WORKBENCH, "add", path, "New", "A new chunk."])[0]
    results["undo"] = process([*WORKBENCH, "undo", path])[0]
    results["review"] = process([*WORKBENCH, "review", path])[0]
    whole = {
        "export Markdown": ["export", path, scratch / "vault"],
        "export JSON Lines": ["export", path, scratch / "all.jsonl"],
        "check": ["check", path],
    }
    for name, words in whole.items():
        results[name], _, results[f"{name}, MB"] = weighed([*WORKBENCH, *words])
    return results


def agent(path, queries):
    async def talk():
        started = time.perf_counter()
        server = StdioServerParameters(
            command=sys.executable, args=[*WORKBENCH[1:], "mcp", str(path)]
        )
        async with Client(server) as client:
            times = []
            for query in queries[:41]:
                assert not (await client.call_tool("search", {"query": query})).is_error
                times.append(time.perf_counter() - started)
                started = time.perf_counter()
        return {"start to first result": times[0], "search": spread(times[1:])[0]}

    return anyio.run(talk)


def tidying(path):
    """Every operator's search for places to look at, without the model work at those places."""
    with workbench.open(path) as memory:
        context = Context(memory.store, memory.models, Search(memory.store, memory.models))
        context.index  # noqa: B018
        surveys = {name: OPERATORS[name].survey for name in ORDER if name not in SWEEPS}
        times = {
            name: seconds(lambda survey=survey: list(islice(survey(context, Changes()), 20)))
            for name, survey in surveys.items()
        }
    print({name: round(time, 2) for name, time in times.items()}, file=sys.stderr)
    return {"Tidy's scan": sum(times.values())}


def window(path, text, scratch):
    results = {"start, an empty PySide6 window": start_up([*WINDOW, "empty"])}
    results["start"] = start_up([*WINDOW, "start", path])
    return results | json.loads(process([*WINDOW, "use", path, text, scratch])[1][0])


def loading(data, size, scratch):
    """Import into an empty memory. Embedding is timed only where it takes under a minute."""
    file = write_rows(scratch / "rows.jsonl", rows(data, size))
    with workbench.open(scratch / "loaded.memory") as memory:
        results = {"import, until searchable": seconds(partial(memory.import_, file, index=False))}
        if size <= 10_000:
            embedder = memory.models.embedder()
            results["import, until indexed"] = results["import, until searchable"] + seconds(
                memory.index
            )
            bare = partial(embedder.embed, sentences(data, size), UNWATCHED)
            results["bare embedding"] = seconds(bare)
    return results


def reading(data, size, scratch):
    """A source with a sentence for every fifty chunks, read verbatim into an empty memory."""
    texts = sentences(data, size // 50, skip=30_000)
    paragraphs = (" ".join(texts[at : at + 6]) for at in range(0, len(texts), 6))
    (file := scratch / "source.txt").write_text("\n\n".join(paragraphs), "utf-8")
    command = [*WORKBENCH, "ingest", scratch / "read.memory", file, "--verbatim", "--depth", "key"]
    waited, _, megabytes = weighed(command)
    return {"read a source": waited, "read a source, MB": megabytes}
