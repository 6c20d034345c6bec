import pytest

from tests.support.states import propose
from workbench.errors import InvalidInput
from workbench.memory.edits import Create, update
from workbench.memory.neighbourhood import MOST_NODES
from workbench.memory.records import Chunk, Concept, Relation, Statement


def sentences(found):
    names = {node.id: node.name for node in found.nodes}
    return {f"{names[edge.start]} {edge.label} {names[edge.end]}" for edge in found.edges}


def test_it_follows_relations_the_tree_and_analogies_as_far_as_asked(memory):
    a, b, c, d = (Concept(name=name) for name in "ABCD")
    child = Concept(name="Child", parent_id=a.id)
    analogy = Chunk(concept_id=d.id, text="D is like A.", kind="analogy", analog_id=a.id)
    relations = [
        Relation(subject_id=s.id, object_id=o.id, label="feeds") for s, o in ((a, b), (b, c))
    ]
    memory.edit("Add", map(Create, (a, b, c, d, child, analogy, *relations)))
    near = {"A feeds B", "Child part of A", "D is like A"}
    assert sentences(memory.neighbourhood("A")) == near
    assert sentences(memory.neighbourhood("A", 2)) == near | {"B feeds C"}
    assert memory.neighbourhood("A") == memory.neighbourhood(a.id)


def test_a_crowded_map_keeps_its_conflicts_and_counts_what_it_leaves_out(memory):
    hub, rival = Concept(name="Hub"), Concept(name="Rival")
    children = [Concept(name=f"Child {number}", parent_id=hub.id) for number in range(50)]
    memory.edit("Add", map(Create, (hub, rival, *children)))
    for other in ("Hub", "Rival"):
        pair = Statement("Up.", "Hub"), Statement(f"Down, says {other}.", other)
        propose(memory, [Create(Concept(name="New"))], pair=pair, is_conflict=True)
    found = memory.neighbourhood()
    assert [(node.name, node.conflicts) for node in found.nodes[:2]] == [("Hub", 2), ("Rival", 1)]
    assert found.edges[0][2:] == ("1 conflict", "conflict")
    assert (len(found.nodes), found.left_out) == (MOST_NODES, 52 - MOST_NODES)


def test_an_empty_memory_and_a_lone_concept(memory):
    with pytest.raises(InvalidInput, match="no concept"):
        memory.neighbourhood()
    memory.add("Alone", "One.")
    assert [node[-2:] for node in memory.neighbourhood().nodes] == [(0, 0)]


def test_a_stored_conflict_follows_its_chunks_to_a_renamed_concept(memory):
    first, second = memory.add("A", "Up."), memory.add("B", "Down.")
    memory.hand.conflict(first.id, second.id)
    memory.edit("Rename", [update(memory.store.tree.concept("B"), name="C")])
    assert [node.name for node in memory.neighbourhood("A").nodes] == ["A", "C"]
