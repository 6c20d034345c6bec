"""Answers, observations and pages with a real writer.

    python -m tests.benchmarks.answers DATA --model NAME [--memory FILE] [--stand-in] [PART...]

DATA holds documents/es_primer.txt, which is ingested verbatim unless a memory of it is given.
With --stand-in a scripted server plays the model "tiny" or "large", which shows only a page's cost.
"""

import argparse
import os
import shutil
import tempfile
import threading
import tomllib
from collections import Counter
from pathlib import Path

import workbench
from tests.benchmarks.tokens import prompt_tokens
from tests.support.bakery import copyist
from tests.support.fake_ollama import FakeOllama
from workbench.memory.edits import update
from workbench.memory.records import Chunk

CASES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def questions(memory, part):
    """An answer is right if its sentences have one of the expected words, and cite a chunk."""
    tally = Counter()
    for question, *expected in CASES[part]:
        answer = memory.ask(question)
        said = " ".join(s.text for s in answer.sentences if s.cites and s.supported is not False)
        right = any(word in said.lower() for word in expected)
        outcome = "not known" if answer.status == "unknown" else "right" if right else "other"
        tally[outcome] += 1
        draft = " ".join(sentence.text for sentence in answer.sentences + answer.withheld)
        print(f"{outcome:<9} {question}\n          {draft}", flush=True)
    print(f"{part}: {dict(tally)} of {tally.total()}")


def observations(memory):
    for date, text in CASES["notes"]:
        memory.ingest_text(text, f"Note of {date}", verbatim=True)
        (source,) = (s for s in memory.store.sources.all() if s.title == f"Note of {date}")
        memory.edit("Date the note", [update(source, date=date)])
        memory.apply_all()
        print(f"{date} {text}\n  {memory.consolidate().summary}")
        memory.apply_all()
        for chunk in memory.store.records.where(Chunk, origin="derived"):
            print(f"  {chunk.text} ({len(memory.store.tree.premises(chunk.id))} premises)")


def pages(memory):
    page = memory.create_page("Benchmark", CASES["page"]["question"])

    def refresh(step):
        before = len(memory.store.queue.calls())
        result = memory.refresh_page(page.id)
        calls = memory.store.queue.calls()[before:]
        print(f"{step}: {result.outcome}, {len(calls)} calls, {prompt_tokens(calls)} prompt tokens")
        if result.proposal_id:
            memory.apply(result.proposal_id)
        return {paragraph.block for paragraph in memory.page(page.id).paragraphs}

    first = refresh("Create")
    memory.add(*CASES["page"]["fact"])
    second = refresh("One new fact")
    refresh("Nothing changed")
    print(f"{len(first & second)} of {len(first)} blocks untouched\n{memory.page(page.id).text()}")


def main():
    parts = ["direct", "multi-hop", "unknown", "observations", "pages"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--model", required=True)
    parser.add_argument("--memory", type=Path, help="a closed memory of the primer; it is copied")
    parser.add_argument("--stand-in", action="store_true")
    arguments = parser.parse_intermixed_args()
    if arguments.stand_in:
        server = FakeOllama()
        server.fallback, os.environ["OLLAMA_HOST"] = copyist, server.host
        threading.Thread(target=server.serve_forever, daemon=True).start()
    for part in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "benchmark.memory"
            if arguments.memory and part != "observations":
                shutil.copy(arguments.memory, path)
            with workbench.open(path, model=arguments.model) as memory:
                if part == "observations":
                    observations(memory)
                    continue
                if not arguments.memory:
                    memory.ingest(arguments.data / "documents/es_primer.txt", verbatim=True)
                    memory.apply_all()
                pages(memory) if part == "pages" else questions(memory, part)


if __name__ == "__main__":
    main()
