"""A small memory with every kind of record, and waiting proposals from every operator.

python -m tests.support.specimen    saves it as the fixture of the current file format
"""

import gzip
import os
import tempfile
import threading
from collections import ChainMap
from pathlib import Path

import workbench
from tests.support import outline
from tests.support.fake_ollama import FakeOllama
from tests.support.states import sourced_chunk, store_source
from workbench.memory.edits import Create, update
from workbench.memory.file import FORMAT_VERSION
from workbench.memory.records import Block, Guidance, Page

FIXTURES = Path(__file__).parents[1] / "durability" / "formats"
# `retrieve` only lists concepts, and what `extract` finds is queued as `add`.
QUEUE_UNDER_OTHER_NAMES = {"retrieve", "extract"}

_OUTLINE = {
    "Orbit": ["Planets orbit the sun.", "The sun is orbited by planets."],
    "Comet": ["Comets have tails.", "Comets do not have tails.", "A comet follows an orbit."],
    "Eclipse": ["An eclipse hides the sun.", "An eclipse hides the sun for a few minutes."],
    "Tide": ["The moon raises the tides.", "gap: Why are there two tides a day?"],
    "Tides": ["Tides turn twice a day.", "Tides never turn."],
    "Soil": ["Drought dries out the soil.", "Dry soil lowers the yield of wheat."],
    "Yeast": ["Yeast is a fungus that ferments sugar.", "Yeast is a fungus used in baking."],
    "Metals": [f"{metal} expands when it is heated." for metal in ("Iron", "Copper", "Silver")],
    "Friction": ["principle: Friction turns motion into heat."],
    "Friction > Brakes": ["Brakes slow the motion of a wheel."],
    **{
        f"{kind} whale": [f"The {kind.lower()} whale is a large mammal that lives in the sea."]
        for kind in ("Blue", "Grey", "Fin")
    },
    "Hive": ["A queen leads the hive.", "Workers gather food for the hive."],
    "Ship": ["A captain leads the ship.", "Sailors load food for the ship."],
    "Misc": [
        *(
            f"The violin {rest}."
            for rest in ("has four strings", "needs a bow", "plays high notes")
        ),
        *(f"A chess game {rest}." for rest in ("has two players", "needs a board", "ends in mate")),
    ],
}
# Each operator's concepts, and the writer's replies.
_RUNS = {
    "compress": (["Yeast"], {"sentence": "Yeast is a fungus that ferments sugar in baking."}),
    "generalize": (["Metals"], {"sentence": "Metals expand with heat."}),
    "infer": (["Soil"], {"sentence": "Drought lowers the yield of wheat."}),
    "specialize": (["Friction"], {"sentence": "Brakes turn the motion of a wheel into heat."}),
    "abstract": (
        ["Blue whale", "Grey whale", "Fin whale"],
        {"shared": "Whales are big marine mammals.", "name": "Whales"},
    ),
    "analogy": (
        ["Hive", "Ship"],
        {
            "roles": [
                {"first": "queen", "second": "captain"},
                {"first": "workers", "second": "sailors"},
            ]
        },
    ),
    "split": (["Misc"], {"name": "Violin"}, {"name": "Chess"}),
    "find-gap": (["Yeast"], {"questions": ["At what temperature does yeast ferment sugar best?"]}),
    "merge": (["Tide", "Tides"],),
    "prune": (["Orbit"],),
    "update": (["Eclipse"],),
    "connect": (["Comet"],),
    "detect-conflict": (["Comet"],),
    "repair-conflict": (["Tides"],),
    "verify": (["Glacier"],),
}


def fill(memory, ollama):
    """`ollama` is the scripted server that the memory's writer runs on."""
    _curate(memory)
    memory.checkpoint("Curated")
    memory.ingest_text(
        "Owls hunt mice at night.\n\nBees pollinate flowers.", "Notes", verbatim=True
    )
    memory.reject(memory.store.queue.ids()[0])
    memory.undo()
    every_field = dict(ChainMap(*(reply for _, *replies in _RUNS.values() for reply in replies)))
    ollama.fallback = lambda request: every_field
    for operator, (concepts, *replies) in _RUNS.items():
        ollama.script(*replies)
        memory.propose(operator, *concepts)
        ollama.replies.clear()


def _curate(memory):
    chunks = {chunk.text: chunk for chunk in outline.fill(memory, _OUTLINE)}
    source, spans = store_source(
        memory, "Über Eis", "A glacier is a river of ice.", "冰川缓慢移动。"
    )
    for span in spans:
        memory.edit("Quote", sourced_chunk(memory, "Glacier", span))
    memory.edit("Cite", [update(source, authors=("A. Example",), date="2020-05", tags=("ice",))])
    moon, turning, still = map(
        chunks.get, ("The moon raises the tides.", "Tides turn twice a day.", "Tides never turn.")
    )
    memory.hand.connect("Tide", "depends on", "Orbit", moon.id)
    memory.hand.infer("Without the moon, tides would be weaker.", moon.id)
    memory.hand.analogy("Glacier", "Tide", "A glacier is like a very slow tide.")
    memory.hand.conflict(turning.id, still.id)
    page = Page(name="Sea", question="What moves the sea?")
    block = Block(page_id=page.id, text="The moon does.", by_hand=True)
    memory.edit("Write", map(Create, (page, block, Guidance(role="directive", text="Be brief."))))


def main():
    with tempfile.TemporaryDirectory() as folder, FakeOllama() as ollama:
        threading.Thread(target=ollama.serve_forever, daemon=True).start()
        os.environ.update(WORKBENCH_CONFIG=folder, OLLAMA_HOST=ollama.host, LOGNAME="curator")
        with workbench.open(Path(folder, "specimen"), model="tiny") as memory:
            fill(memory, ollama)
            data = memory.save_copy(Path(folder, "copy")).read_bytes()
    FIXTURES.mkdir(exist_ok=True)
    (FIXTURES / f"{FORMAT_VERSION}.memory.gz").write_bytes(gzip.compress(data, mtime=0))


if __name__ == "__main__":
    main()
