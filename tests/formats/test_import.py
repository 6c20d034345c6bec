import json

import pytest

from workbench.errors import InvalidInput
from workbench.memory.records import Chunk, Concept, Relation, Source


@pytest.fixture
def load(memory, tmp_path):
    """Imports one file or a folder of them, and checks that a second import adds nothing."""

    def load(files):
        for name, text in files.items():
            (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        path = path if len(files) == 1 else tmp_path / "in"
        imported = memory.import_(path, index=False)
        assert memory.import_(path, index=False).change is None
        return imported

    return load


def held(memory):
    records = memory.store.records
    return {
        concept.name: [chunk.text for chunk in records.where(Chunk, concept_id=concept.id)]
        for concept in records.where(Concept)
    }


def related(memory):
    names = {concept.id: concept.name for concept in memory.store.records.where(Concept)}
    relations = memory.store.records.where(Relation)
    return {f"{names[r.subject_id]} {r.label} {names[r.object_id]}" for r in relations}


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def test_statements_are_one_undo_step(memory, load):
    memory.add("Adam", "Adam uses momentum.")
    rows = [{"concept": "Adam", "text": "Adam uses momentum."}]
    rows += [{"concept": name, "text": "It is sparse.", "by": "me"} for name in ("L1", "L2")]
    imported = load({"a.JSONL": "\ufeff" + lines(*rows).replace("\n", "\r\n\r\n")})
    assert (imported.taken["chunks"], imported.known) == (2, 1)
    assert imported.left_out == {"Values of the field “by”": 2}
    memory.undo()
    assert held(memory) == {"Adam": ["Adam uses momentum."]}


def test_an_import_is_indexed(memory, tmp_path):
    (path := tmp_path / "a.jsonl").write_text(lines({"concept": "Cats", "text": "Kittens purr."}))
    memory.import_(path)
    assert all(vector for _, vector in memory.store.vectors.of_chunks(None))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"concept": "A", "text": ', "truncated"),
        ('{"concept": "A"}', "missing required field `text`"),
        ('{"concept": "A", "text": 3}', "Expected `str`"),
        ('{"concept": " ", "text": "B."}', "name is empty"),
        ('{"concept": "A", "text": "B\\u0000"}', "not text"),
        ('{"concept": "A", "text": "B\\ud800"}', ""),
        ('{"concept": "A", "text": "B.", "kind": "rumour"}', "rumour"),
        ('{"other": 1}', "no known form"),
        ("[1]", "Expected `object`"),
        ('{"record": "Chunk", "id": "k1", "concept_id": "c1", "text": "B."}', "not in the file"),
        ('{"record": "Concept", "id": "c -->", "name": "B"}', "not an id"),
        ('{"format": "memory-workbench", "version": 2}', "newer"),
    ],
)
def test_a_bad_line_is_named_and_nothing_changes(memory, load, line, cause):
    with pytest.raises(InvalidInput, match=f"a.jsonl: line 2: .*{cause}"):
        load({"a.jsonl": lines({"concept": "A", "text": "Fine."}) + "\n" + line})
    assert (held(memory), memory.history()) == ({}, [])


def test_a_bad_note_is_named_and_nothing_changes(memory, load):
    with pytest.raises(InvalidInput, match=r"b\.md: line 2"):
        load({"a.md": "Fine.", "b.md": "---\ntitle: a: b\n---\n"})
    assert memory.store.records.where(Source) == []


def test_an_obsidian_vault(memory, load):
    imported = load(
        {
            "ml/K-means.md": "---\ntags: [ml]\naliases: [Lloyd]\n---\nIt is a kind of "
            "[[ml/Clustering|clustering]]. See [[Nowhere]] and `[[Empty]]`.\n\n![[plot.png]]",
            "ml/Clustering.md": "# Clustering\n\n## Strengths\n\n- needs no labels, like [[lloyd]]",
            "Empty.md": "---\ndate: {{date}}\n---\n",
            "plot.png": "",
            ".trash/Old.md": "Gone.",
        }
    )
    assert held(memory) == {
        "Empty": [],
        "ml": [],
        "Clustering": ["Strengths: needs no labels, like lloyd"],
        "K-means": ["It is a kind of clustering.", "See Nowhere and [[Empty]]."],
    }
    assert related(memory) == {"K-means links to Clustering", "Clustering links to K-means"}
    tree = memory.store.tree
    assert tree.concept("Lloyd").parent_id == tree.concept("ml").id
    (span,) = tree.spans(tree.saying("It is a kind of clustering.")[0].id)
    assert memory.store.sources.quote(span) == "It is a kind of [[ml/Clustering|clustering]]."
    assert imported.left_out["Links to notes that are not there"] == 1
    assert imported.left_out["Files that are not Markdown"] == 1


def test_basic_memory_notes(memory, load):
    note = """---\ntitle: Sorting\ntype: note\npermalink: sorting\n---\n## Observations
- [fact] Bubble sort takes O(n^2)
- [question] Is C# faster #speed (on a laptop)

## Relations
- part_of [[Algorithms]]
- "is used by" [[Algorithms]]
"""
    load({"sorting.md": note, "algorithms.md": "---\ntitle: Algorithms\n---\n"})
    assert held(memory)["Sorting"] == ["Bubble sort takes O(n^2)", "Is C# faster (on a laptop)"]
    assert [chunk.kind for chunk in memory.store.records.where(Chunk)] == ["fact", "gap"]
    assert memory.store.tree.concept("Sorting").tags == ("speed",)
    assert related(memory) == {"Sorting part of Algorithms", "Sorting is used by Algorithms"}


def test_a_hindsight_bundle(memory, load):
    def page(id, title, body):
        fields = (
            f"id: {id}\ntype: page\ntitle: {title}\ndescription: About it\ntimestamp: 2025-01-01"
        )
        return f"---\n{fields}\n---\n{body}"

    load(
        {
            "index.md": "# Pages\n\nTwo pages follow.",
            "p1.md": page("p1", "Steps", "Steps shrink, unlike [noise](p2.md)."),
            "p1.log.md": "An older wording.",
            "p2.md": page("p2", "Noise", "Noise stays."),
        }
    )
    assert held(memory) == {"Steps": ["Steps shrink, unlike noise."], "Noise": ["Noise stays."]}
    assert related(memory) == {"Steps links to Noise"}
    assert memory.store.tree.concept("Steps").description == "About it"


def test_the_mcp_memory_server(memory, load):
    relation = {"type": "relation", "from": "Ada", "to": "Lab", "relationType": "works_at"}
    entity = {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Codes"]}
    imported = load({"memory.json": lines(relation, entity, relation | {"to": "Ada"})})
    assert (held(memory), related(memory)) == ({"Ada": ["Codes"], "Lab": []}, {"Ada works at Lab"})
    assert memory.store.tree.concept("Ada").tags == ("person",)
    assert imported.left_out == {"Links from a concept to itself": 1}


@pytest.mark.parametrize("indent", [None, 2])
def test_mem0(memory, load, indent):
    results = [
        {"id": "1", "memory": "Likes tea", "metadata": None, "user_id": "ada"},
        {"id": "2", "memory": "Runs daily", "metadata": {"category": "Sport"}, "user_id": "ada"},
    ]
    imported = load({"mem0.json": json.dumps({"results": results}, indent=indent)})
    assert held(memory) == {"ada": ["Likes tea"], "Sport": ["Runs daily"]}
    assert "Values of the field “id”: 2" in imported.summary
