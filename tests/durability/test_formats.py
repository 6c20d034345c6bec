"""Every format that was ever current has a fixture, which all later versions must open."""

import gzip

import pytest

import workbench
from tests.support.specimen import FIXTURES
from tests.support.states import curated
from workbench.memory.file import FORMAT_VERSION
from workbench.memory.records import RECORD_TYPES

SCHEMA = "SELECT name, sql FROM sqlite_master ORDER BY name"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def old(request, tmp_path):
    path = tmp_path / "old.memory"
    path.write_bytes(gzip.decompress((FIXTURES / f"{request.param}.memory.gz").read_bytes()))
    with workbench.open(path, create=False) as opened:
        yield opened


def test_it_opens_with_every_kind_of_record_and_the_schema_of_a_new_file(old, memory):
    assert old.check() == []
    assert all(old.store.records.count(kind) for kind in RECORD_TYPES.values())
    assert old.store.file.rows(SCHEMA) == memory.store.file.rows(SCHEMA)
    (hit,) = old.search("冰川", meaning=False)
    assert old.store.sources.quote(*old.store.tree.spans(hit.id)) == hit.text


def test_its_queue_applies_and_its_history_undoes(old):
    assert all(card.lines and not card.problem for card in old.review())
    assert old.store.queue.calls()
    assert old.apply_all()
    assert old.restore("Curated")
    while old.store.history.to_undo():
        old.undo()
    assert (curated(old), old.check()) == ({}, [])
