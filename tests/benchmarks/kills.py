"""Kills a working process at random moments, and checks what it leaves behind.

python -m tests.benchmarks.kills [--kills 500] [--seed 0]

Each victim is forked from this process, which has loaded the models once. Needs a POSIX system.
"""

import json
import os
import random
import shutil
import signal
import tempfile
import time
import traceback
from contextlib import contextmanager, nullcontext
from itertools import chain, product
from pathlib import Path
from unittest import mock

import click
from sqlite_utils import Migrations

import workbench
from tests.support.states import propose, sourced_chunk, store_source, texts
from workbench.api.upkeep import backups_of
from workbench.memory import file, schema
from workbench.memory.edits import Create, update
from workbench.memory.records import Chunk, Concept, Source

SENTENCES = [
    f"{subject} {verb} {rest}."
    for subject, verb, rest in product(
        ("Mutation", "Elitism", "A restart", "Recombination"),
        ("changes", "depends on"),
        ("the step size", "the diversity of a population", "the cost of a run"),
    )
]

PAPERS = [
    ["Owls hunt mice at night.", "A glacier is a slow river of ice.", "Yeast makes dough rise."],
    ["Copper conducts electricity well.", "The moon causes the tides.", "Bees pollinate flowers."],
    ["A prime has exactly two divisors.", "Sleep strengthens new memories."],
]


class Scenario:
    """`work` yields after each step that a person would have seen confirmed."""

    def prepare(self, memory):
        memory.add("Earlier work", "It must survive.")

    def setting(self):
        return nullcontext()


class Ingest(Scenario):
    def work(self, memory):
        for number, paragraphs in enumerate(PAPERS):
            memory.ingest_text("\n\n".join(paragraphs), f"Paper {number}", verbatim=True)
            yield

    def verify(self, memory, confirmed):
        sources = memory.store.sources
        for source in sources.all()[:confirmed]:
            (version,) = sources.versions(source.id)
            assert {passage.state for passage in sources.passages(version.id)} == {"read"}
        assert len(sources.all()) >= confirmed
        list(self.work(memory))  # Ingesting again finishes the job, and repeats nothing.
        lines = (line for card in memory.review() for line in card.lines if line.id[0] == "k")
        assert sorted(line.after for line in lines) == sorted(chain(*PAPERS))


class Apply(Scenario):
    def prepare(self, memory):
        super().prepare(memory)
        for number in range(12):
            home = Concept(name=f"Concept {number}")
            chunks = (Chunk(concept_id=home.id, text=text) for text in SENTENCES)
            propose(memory, map(Create, (home, *chunks)))

    def work(self, memory):
        for id in memory.store.queue.ids():
            memory.apply(id)
            yield

    def verify(self, memory, confirmed):
        applied = memory.store.queue.count("applied")
        assert applied in (confirmed, confirmed + 1)
        assert len(texts(memory)) == 1 + applied * len(SENTENCES)


class Import(Scenario):
    def work(self, memory):
        for number in range(3):
            rows = [
                {"concept": f"Part {number}.{n}", "text": s} for n in range(4) for s in SENTENCES
            ]
            (path := memory.path.with_suffix(".jsonl")).write_text("\n".join(map(json.dumps, rows)))
            memory.import_(path, index=False)
            yield

    def verify(self, memory, confirmed):
        assert (len(texts(memory)) - 1) / (4 * len(SENTENCES)) in (confirmed, confirmed + 1)


class Migration(Apply):
    def setting(self):
        """A later release, whose format has one more table."""
        later = Migrations("later")

        @later()
        def copy_the_proposals(db):
            db.execute("CREATE TABLE copies (body)")
            for _ in range(20):
                db.execute("INSERT INTO copies SELECT body FROM proposal_bodies")

        return patched(later)

    def work(self, memory):
        yield  # Opening it was the work.

    def verify(self, memory, confirmed):
        assert memory.store.file.value("SELECT count(*) FROM copies") == 20 * 12
        earlier = [backup for backup in memory.backups() if backup.reason == "migration"]
        assert earlier[-1].rows("PRAGMA user_version") == [(file.FORMAT_VERSION - 1,)]


class Backup(Apply):
    def work(self, memory):
        for number in range(3):
            memory.add("New", f"Fact {number}.")
            memory.back_up()
            yield

    def verify(self, memory, confirmed):
        assert len(memory.backups()) >= confirmed


class Export(Apply):
    def prepare(self, memory):
        super().prepare(memory)
        memory.apply_all()
        self.old = self._export(memory)
        concepts = memory.store.records.where(Concept)
        memory.edit("Describe", [update(concept, description="New.") for concept in concepts])
        self.new = memory.preview_export()

    def work(self, memory):
        memory.export(memory.path.with_name("notes"))
        yield

    def verify(self, memory, confirmed):
        for name, text in self._read(memory).items():
            assert text == self.new[name] or (text == self.old[name] and not confirmed)
        assert self._export(memory) == self.new

    def _export(self, memory):
        list(self.work(memory))
        return self._read(memory)

    def _read(self, memory):
        return {
            note.name: note.read_text("utf-8") for note in memory.path.parent.glob("notes/*.md")
        }


class Purge(Scenario):
    def prepare(self, memory):
        super().prepare(memory)
        _, spans = store_source(memory, "Paper", *SENTENCES, "The zorblat trial was halted.")
        for span in spans:
            memory.edit("Add", sourced_chunk(memory, "Trials", span))
        memory.undo()

    def work(self, memory):
        memory.purge_source("Paper")
        yield

    def verify(self, memory, confirmed):
        purged = not memory.store.records.count(Source)
        assert purged or not confirmed
        memory.close()
        assert (b"zorblat" in memory.path.read_bytes()) != purged


@contextmanager
def patched(migrations):
    with (
        mock.patch.object(schema, "migrations", migrations),
        mock.patch.object(file, "FORMAT_VERSION", file.FORMAT_VERSION + 1),
    ):
        yield


def run_and_kill(scenario, path, delay):
    """Returns how many steps were confirmed, and whether the process was still at work."""
    reading, writing = os.pipe()
    if not (victim := os.fork()):
        try:
            with workbench.open(path) as memory:
                for _ in scenario.work(memory):
                    os.write(writing, b".")
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    os.close(writing)
    if delay is not None:
        time.sleep(delay)
        os.kill(victim, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1])
    assert code in (0, -signal.SIGKILL), f"The work failed by itself, with status {code}."
    with os.fdopen(reading, "rb") as confirmations:
        return len(confirmations.read()), bool(code)


def trial(scenario, template, delay):
    """Returns whether the kill came in time, and for how long the process had worked."""
    with tempfile.TemporaryDirectory() as folder, scenario.setting():
        os.environ["WORKBENCH_CONFIG"] = folder
        path = shutil.copytree(template, Path(folder, "work")) / "mine.memory"
        started = time.monotonic()
        confirmed, killed = run_and_kill(scenario, path, delay)
        seconds = time.monotonic() - started
        for backup in backups_of(path).all():
            assert backup.rows("PRAGMA integrity_check") == [("ok",)]
        with workbench.open(path, create=False) as memory:
            assert memory.check() == []
            assert "It must survive." in texts(memory)
            scenario.verify(memory, confirmed)
    return killed, seconds


@click.command()
@click.option("--kills", default=500, help="In all, shared among the kinds of work.")
@click.option("--seed", default=0)
def main(kills, seed):
    dice = random.Random(seed)
    scenarios = [kind() for kind in (Ingest, Apply, Import, Migration, Backup, Export, Purge)]
    for number, scenario in enumerate(scenarios):
        with tempfile.TemporaryDirectory() as template, tempfile.TemporaryDirectory() as config:
            os.environ["WORKBENCH_CONFIG"] = config
            with workbench.open(Path(template, "mine.memory")) as memory:
                scenario.prepare(memory)
            trial(scenario, template, 0)  # Loads what the victims will need.
            _, seconds = trial(scenario, template, None)
            wanted, done = len(range(number, kills, len(scenarios))), 0
            while done < wanted:
                killed, _ = trial(scenario, template, delay := dice.uniform(0, seconds))
                done += killed
                seconds = seconds if killed else (seconds + delay) / 2
        click.echo(f"{type(scenario).__name__.lower()}: {done} kills, nothing lost or half done")


if __name__ == "__main__":
    main()
