"""A full disk, a read-only folder and a damaged file: a plain message, and nothing made worse."""

import os
import random
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

import workbench
from tests.support.states import texts
from workbench.errors import StorageError
from workbench.memory.store import Store

resource = pytest.importorskip("resource")
LONG = "word " * 3000


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def unprivileged():
    """Permissions do not bind root."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


def test_a_full_disk_loses_only_the_change_that_did_not_fit(memory):
    memory.add("A", "One.")
    memory.store.file.rows("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"):
        memory.add("A", LONG)
    memory.store.file.rows("PRAGMA max_page_count = 100000")
    memory.add("A", "Two.")
    assert (texts(memory), memory.check()) == (["One.", "Two."], [])


def test_writes_that_the_system_refuses_leave_no_half_change_or_half_copy(memory, tmp_path):
    memory.add("A", "One.")
    with files_limited_to(20_000), pytest.raises(StorageError, match="free space"):
        memory.add("A", LONG)
    with files_limited_to(20_000), pytest.raises(StorageError, match="cannot be written"):
        memory.save_copy(tmp_path / "copy")
    assert (texts(memory), memory.check()) == (["One."], [])
    assert not list(tmp_path.glob("*copy*"))


def test_a_read_only_folder_is_named_and_left_as_it_is():
    with tempfile.TemporaryDirectory() as folder:
        with workbench.open(path := Path(folder, "mine.memory")) as memory:
            memory.add("A", "One.")
        before = path.read_bytes()
        Path(folder).chmod(0o555)
        for target in (path, path.with_name("new.memory")):
            with unprivileged(), pytest.raises(StorageError, match=r"read-only|is writable"):
                Store(target).commit("Nothing", [])
        assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_page_is_reported_plainly_and_the_file_is_left_as_it_is(tmp_path, seed):
    with workbench.open(path := tmp_path / "mine.memory") as memory:
        memory.add("A", "One.")
        memory.save_copy(damaged := tmp_path / "damaged.memory")
    workbench.open(damaged).close()
    dice, data = random.Random(seed), bytearray(damaged.read_bytes())
    start = dice.randrange(len(data) // 4096) * 4096
    data[start : start + 4096] = dice.randbytes(4096)
    path.write_bytes(data)
    try:
        with workbench.open(path) as memory:
            problems = memory.check()
    except StorageError as error:
        problems = [str(error)]
    assert "damaged" in problems[0]
    assert path.read_bytes() == data


def test_threads_that_have_ended_leave_no_connection_behind(memory):
    for _ in range(20):
        with ThreadPoolExecutor() as pool:
            pool.submit(memory.history).result()
    assert len(memory.store.file._leases) == 1
