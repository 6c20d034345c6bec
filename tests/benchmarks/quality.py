"""How well conflicts, duplicates and support are recognised, measured through the product.

    python -m tests.benchmarks.quality DATA [MODEL] [--only PART] [--limit N]

MODEL is an Ollama model to judge in place of the built-in one. docs/quality.md describes DATA.
"""

import gzip
import json
import re
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import click

import workbench
from workbench.memory.curation import new_chunk
from workbench.memory.edits import Create
from workbench.memory.records import Chunk, Concept, Source, Span, Version
from workbench.operators.context import Context
from workbench.operators.judging.entailment import sentences_of
from workbench.settings import Settings
from workbench.task import Task
from workbench.text import canonical, digest

GERMAN = [
    ("Selektion verringert die Vielfalt.", "Selektion erhöht die Vielfalt."),
    ("Wasser siedet bei 100 Grad Celsius.", "Wasser siedet bei 90 Grad Celsius."),
    ("Metalle leiten die Wärme gut.", "Metalle leiten die Wärme nicht gut."),
    ("Der Hund hat den Mann gebissen.", "Der Mann hat den Hund gebissen."),
    ("Der Vertrag gilt ab dem ersten Mai.", "Der Vertrag gilt bis zum ersten Mai."),
    ("Anna leitet das Labor in Bonn.", "Berta leitet das Labor in Bonn."),
]


def share(part, whole):
    return f"{part / whole:.1%} ({part} of {whole})" if whole else "none"


def is_held_out(group):
    """The thresholds were chosen on the other half."""
    return int(digest(group), 16) % 2 == 1


def report(measure, results):
    """`results` are pairs of a group and whether it counts."""
    held_out = [hit for group, hit in results if is_held_out(group)]
    hits = sum(hit for _, hit in results)
    click.echo(
        f"| {measure} | {share(hits, len(results))} | {share(sum(held_out), len(held_out))} |"
    )


def conflicts_in(cards):
    pairs = (card.proposal.pair for card in cards if card.entry.is_conflict)
    return {(old.text, new.text) for old, new in pairs}


def shown_in(cards):
    texts = {line.after for card in cards for line in card.lines}
    return texts | {card.proposal.pair[1].text for card in cards if card.proposal.pair}


def rounds(pairs):
    """Pairs of one group resemble each other, so each goes into another memory."""
    found, seen = defaultdict(list), Counter()
    for pair in pairs:
        found[seen[pair["group"]]].append(pair)
        seen[pair["group"]] += 1
    return found.values()


class Benchmark:
    def __init__(self, data, judge, limit):
        self.data, self.judge, self.limit = data, judge, limit

    def rows(self, name):
        lines = (self.data / f"{name}.jsonl").read_text("utf-8").splitlines()
        return [json.loads(line) for line in lines]

    @contextmanager
    def memory(self, texts=()):
        with tempfile.TemporaryDirectory() as folder, workbench.open(Path(folder, "q")) as memory:
            memory.configure(Settings(host=Settings.current().host, judge=self.judge))
            concept = Concept(name="Stored")
            chunks = (Chunk(concept_id=concept.id, text=text) for text in dict.fromkeys(texts))
            memory.edit("Load", [Create(record) for record in (concept, *chunks)])
            yield memory

    def ingested(self, stored, incoming):
        with self.memory(stored) as memory:
            memory.ingest_text("\n\n".join(incoming), "Incoming", verbatim=True)
            return memory.review()

    def conflicts(self):
        for name in ("science", "changed_facts"):
            rows = self.rows(f"conflicts/{name}")
            stored = [row["text"] for row in rows if row["role"] == "stored"]
            incoming = [row for row in rows if row["role"] == "incoming"][: self.limit]
            flagged = conflicts_in(self.ingested(stored, (row["text"] for row in incoming)))
            alarms = {new for old, new in flagged if old in stored}
            pairs = [(row["conflicts_with"], row["text"]) for row in incoming]
            report(f"{name}: conflicts found", [(o, (o, n) in flagged) for o, n in pairs if o])
            report(f"{name}: false alarms", [(n, n in alarms) for o, n in pairs if not o])

    def duplicates(self):
        results, dropped = defaultdict(list), []
        for pairs in rounds(self.rows("pairs/paws")[: self.limit]):
            cards = self.ingested((p["a"] for p in pairs), (p["b"] for p in pairs))
            updates = (card.proposal.pair for card in cards if card.entry.operator == "update")
            offered = {(old.text, new.text) for old, new in updates}
            accounted = shown_in(cards) | {canonical(pair["a"]) for pair in pairs}
            for pair in pairs:
                old, parts = canonical(pair["a"]), sentences_of(pair["b"])
                same = old == canonical(pair["b"]) or any((old, new) in offered for new in parts)
                results[pair["label"]].append((pair["group"], same))
                if pair["label"] == "different":
                    dropped.append((pair["group"], not accounted.issuperset(parts)))
        report("PAWS: duplicates recognised", results["duplicate"])
        report("PAWS: different pairs offered as duplicates", results["different"])
        report("PAWS: different statements dropped unseen", dropped)

    def variants(self):
        claims = list(dict.fromkeys(row["b"] for row in self.rows("pairs/scifact")))
        changes = {
            "Changed numbers": (r"(?<= )(\d+)(?=[% ])", r"\g<1>7"),
            "Negations": (r" (is|are|was|were|can) (?!not?\b)", r" \1 not "),
        }
        kinds = {"German": GERMAN}
        for kind, (pattern, change) in changes.items():
            pairs = ((claim, re.sub(pattern, change, claim, count=1)) for claim in claims)
            kinds[kind] = [(old, new) for old, new in pairs if old != new][: self.limit]
        for kind, pairs in kinds.items():
            stored = {canonical(old) for old, _ in pairs}
            cards = self.ingested(sorted(stored), (new for _, new in pairs))
            accounted = shown_in(cards) | stored
            alike = {
                card.proposal.pair[1].text
                for card in cards
                if card.entry.operator == "update" and card.entry.passed
            }
            report(
                f"{kind}: dropped unseen",
                [(o, not accounted >= {*sentences_of(n)}) for o, n in pairs],
            )
            report(f"{kind}: taken for duplicates", [(o, n in alike) for o, n in pairs])

    def verify(self):
        for name in ("fever_symmetric", "vitaminc"):
            rows = self.rows(f"pairs/{name}")[: self.limit]
            with self.memory() as memory:
                ids = self._cite(memory, rows)
                memory.propose("verify")
                memory.apply_all()
                standings = [chunk.standing for chunk in memory.store.records.many(Chunk, ids)]
            cases = [
                (row["group"], row["label"] == "entailed", standing)
                for row, standing in zip(rows, standings, strict=True)
            ]
            right = [(group, true) for group, true, s in cases if s == "supported"]
            report(f"{name}: “supported” is right", right)
            report(
                f"{name}: true claims called supported",
                [(group, s == "supported") for group, true, s in cases if true],
            )
            report(
                f"{name}: “unsupported” is right",
                [(group, not true) for group, true, s in cases if s == "unsupported"],
            )
            report(f"{name}: any verdict", [(group, s != "unchecked") for group, _, s in cases])

    def _cite(self, memory, rows):
        """Stores each claim with its evidence. A concept each keeps equal claims apart."""
        source = Source(title="Evidence")
        version = Version(source_id=source.id, stored_at="2000-01-01", words=0)
        memory.store.sources.add(source, version, "\n".join(row["a"] for row in rows), [])
        edits, ids, start = [], [], 0
        for number, row in enumerate(rows):
            concept = Concept(name=f"Claim {number}")
            chunk = Chunk(concept_id=concept.id, text=row["b"], origin="source")
            span = Span(version.id, start, start + len(row["a"]))
            edits += [Create(concept), *new_chunk(chunk, [span])]
            ids.append(chunk.id)
            start = span.end + 1
        memory.edit("Cite", edits)
        return ids

    def documents(self):
        for path in sorted((self.data / "documents").iterdir())[: self.limit]:
            with self.memory() as memory:
                memory.ingest(path, verbatim=True)
                cards = memory.review()
            alarms = share(len(conflicts_in(cards)), len(shown_in(cards)))
            click.echo(f"| {path.name}: statements in conflict with their siblings | {alarms} | |")

    def sweep(self):
        with gzip.open(self.data / "retrieval/scifact_corpus.jsonl.gz", "rt") as lines:
            texts = (text for line in lines for text in json.loads(line)["abstract"])
            sentences = list(dict.fromkeys(map(canonical, texts)))[: self.limit or 10_000]
        for size in (len(sentences) // 4, len(sentences)):
            with self.memory(sentences[:size]) as memory:
                memory.search("index")  # A memory in use has its vectors already.
                for run in ("first sweep", "repeat"):
                    click.echo(f"| {size:,} sentences: {run} | {self._timed_sweep(memory)} | |")

    def _timed_sweep(self, memory):
        started, used, first = time.monotonic(), time.process_time(), []

        def listen(event):
            if not first and memory.store.queue.count():
                first.append(f", the first after {time.monotonic() - started:.1f} s")

        with patch.object(Context, "weigh", autospec=True, side_effect=Context.weigh) as weigh:
            found = memory.propose("detect-conflict", task=Task(listen)).proposals
        pairs = sum(len(call.args[1]) for call in weigh.call_args_list)
        return (
            f"{time.monotonic() - started:.1f} s ({time.process_time() - used:.1f} s of CPU), "
            f"{pairs:,} pairs judged, {len(found)} conflicts{''.join(first) if found else ''}"
        )


PARTS = ("conflicts", "duplicates", "variants", "verify", "documents", "sweep")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("model", default="")
@click.option("--only", type=click.Choice(PARTS), multiple=True)
@click.option("--limit", type=click.IntRange(1), help="The most rows of each file.")
def main(data, model, only, limit):
    click.echo("| Measure | All | Held-out half |\n|---|---|---|")
    for part in only or PARTS:
        getattr(Benchmark(data, model, limit), part)()


if __name__ == "__main__":
    main()
