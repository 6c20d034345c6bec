import os
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sqlite_utils import Migrations

import workbench
from tests.support.states import texts
from workbench.api.upkeep import backups_of, restore_backup
from workbench.errors import InvalidInput, StorageError
from workbench.memory import backups, file, schema


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.memory"


def add(path, *sentences):
    with workbench.open(path) as memory:
        for sentence in sentences:
            memory.add("A", sentence)


def texts_in(path):
    with workbench.open(path, create=False) as memory:
        assert memory.check() == []
        return texts(memory)


def test_closing_backs_up_only_after_changes_and_not_too_often(path, monkeypatch):
    add(path)
    assert backups_of(path).all() == []
    add(path, "One.")
    add(path, "Two.")
    assert len(backups_of(path).all()) == 1
    monkeypatch.setattr(backups, "INTERVAL_SECONDS", 0)
    add(path, "Three.")
    add(path, "Three.")
    assert [backup.summary[:14] for backup in backups_of(path).all()] == [
        "up to change 3",
        "up to change 1",
    ]


def test_a_large_memory_is_backed_up_by_a_process_of_its_own(path, monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(backups, "QUICK_BYTES", 0)
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1]
    )
    add(path, "One.")
    add(path, "Two.")
    assert [process.wait() for process in started] == [0]
    (backup,) = backups_of(path).all()
    assert ("One.",) in backup.rows("SELECT text FROM chunks")


def test_thinning_keeps_a_few_of_every_age_and_all_from_before_an_upgrade():
    start, kept = datetime(2030, 1, 1, tzinfo=UTC), []
    upgrade = backups.Backup(Path("old"), start, "migration", 0)
    for hour in range(0, 24 * 365, 5):
        kept.insert(0, backups.Backup(Path(str(hour)), start + timedelta(hours=hour), "routine", 0))
        dropped = backups.surplus([*kept, upgrade])
        kept = [backup for backup in kept if backup not in dropped]
        assert upgrade not in dropped
        assert len(kept) <= 16
    ages = [(kept[0].at - backup.at).days for backup in kept]
    assert ages[:4] == [0] * 4
    assert any(7 <= age < 28 for age in ages)
    assert ages[-1] > 120


def test_a_failing_backup_never_fails_the_work(path, tmp_path, monkeypatch):
    (tmp_path / "occupied").touch()
    monkeypatch.setenv("WORKBENCH_BACKUPS", str(tmp_path / "occupied"))
    add(path, "One.")
    with workbench.open(path) as memory, pytest.raises(StorageError, match="No backup can go"):
        memory.back_up()


def test_a_migration_is_preceded_by_a_backup_and_is_all_or_nothing(path, monkeypatch):
    add(path, "One.")
    newer, failing = Migrations("newer"), [True]

    @newer()
    def add_a_table(db):
        db.execute("CREATE TABLE later (id)")
        if failing.pop():
            db.execute("SELECT nonsense")

    monkeypatch.setattr(schema, "migrations", newer)
    monkeypatch.setattr(file, "FORMAT_VERSION", file.FORMAT_VERSION + 1)
    with pytest.raises(StorageError):
        workbench.open(path)
    failing.append(False)
    assert texts_in(path) == ["One."]
    backup = backups_of(path).all()[0]
    assert backup.reason == "migration"
    assert backup.rows("PRAGMA user_version") == [(file.FORMAT_VERSION - 1,)]


def test_restoring_under_an_open_memory_is_a_change_that_it_follows_and_can_undo(memory, run):
    memory.add("A", "One.")
    run("backup")
    second = memory.add("A", "Two.")
    cursor = memory.store.history.cursor()
    assert [row["number"] for row in run("backups")] == [1]
    assert "Undo" in run("restore-backup", 1)["result"]
    assert texts(memory) == ["One."]
    assert memory.store.history.touched_since(cursor) == [second.id]
    memory.undo()
    assert texts(memory) == ["One.", "Two."]
    assert "no backup 2" in run("restore-backup", 2, fails=True)


def overwrite(path, start, length):
    with path.open("r+b") as opened:
        opened.seek(start)
        opened.write(b"\xa5" * length)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: overwrite(path, 0, 100),
        lambda path: overwrite(path, 40_960, 200_000),
        lambda path: os.truncate(path, 50_000),
        lambda path: os.truncate(path, 0),
        lambda path: (path.unlink(), add(path)),
    ],
)
def test_a_damaged_or_lost_file_is_set_aside_for_its_backup(path, damage):
    add(path, "One.")
    damage(path)
    remains = path.read_bytes()
    assert "replaced" in restore_backup(path, backups_of(path).numbered(1))
    assert texts_in(path) == ["One."]
    assert [aside.read_bytes() for aside in path.parent.glob("*.replaced-*")] == [remains]


def test_a_file_is_never_replaced_while_it_is_open_or_by_a_damaged_backup(path):
    add(path, "One.")
    backup = backups_of(path).numbered(1)
    with workbench.open(path) as memory:
        memory.store.file.rows("DELETE FROM names")
        with pytest.raises(StorageError, match="Close every program"):
            restore_backup(path, backup)
    overwrite(backup.path, 0, 100)
    assert backup.summary == "damaged"
    with pytest.raises(StorageError, match="Try an older one"):
        restore_backup(path, backup)


def test_a_damaged_memory_never_displaces_a_good_backup(path):
    add(path, "One.")
    overwrite(path, 40_960, 100_000)
    before = backups_of(path).all()
    with pytest.raises(StorageError, match="damaged"), workbench.open(path) as memory:
        memory.back_up()
    assert backups_of(path).all() == before


def test_a_closed_memory_is_one_file_that_can_be_copied(path, tmp_path):
    add(path, "One.")
    assert list(tmp_path.iterdir()) == [path]
    assert texts_in(shutil.copy(path, tmp_path / "copy")) == ["One."]


def test_a_copy_has_the_history_and_overwrites_nothing_unasked(memory, run, tmp_path):
    memory.add("A", "One.")
    copy = Path(run("backup", tmp_path / "Kopie für später?.memory")["path"])
    assert "already exists" in run("backup", copy, fails=True)
    assert "cannot be written" in run("backup", tmp_path / "nowhere/copy", fails=True)
    with pytest.raises(InvalidInput, match="is open"):
        memory.save_copy(memory.path, overwrite=True)
    with workbench.open(memory.save_copy(copy, overwrite=True)) as opened:
        opened.undo()
        assert texts(opened) == []
