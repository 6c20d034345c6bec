import hashlib

import huggingface_hub
import pytest

from workbench.errors import Cancelled, ModelUnavailable
from workbench.inference import models
from workbench.inference.downloads import Download
from workbench.task import UNWATCHED, Task

MODEL = Download("judge", "some/model", "abc", {"weights": hashlib.sha256(b"right").hexdigest()})


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Serves what is put in it, one item a request; when it is empty, the machine is offline."""
    served = []

    def download(repository, name, local_dir, tqdm_class, **options):
        if not served:
            raise OSError("No route to host.")
        tqdm_class(total=4 << 20).update(1 << 20)
        (local_dir / name).write_bytes(served.pop(0))

    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(models, "_built_in", {})
    monkeypatch.setattr(models, "_failures", {})
    return served


def test_a_model_is_fetched_once_with_progress(hub):
    hub.append(b"right")
    events = []
    MODEL.ensure(Task(events.append))
    assert (events[-1].done, events[-1].total) == (1, 4)
    assert (MODEL.ensure(UNWATCHED) / "weights").read_bytes() == b"right"


def test_a_damaged_or_cancelled_download_is_never_used(hub):
    hub.extend([b"wrong", b"right"])
    with pytest.raises(ModelUnavailable, match="damaged"):
        MODEL.ensure(UNWATCHED)
    with pytest.raises(Cancelled):
        MODEL.ensure(Task(cancelled=lambda: True))
    assert not MODEL.is_complete()


def test_a_first_start_offline_works_and_says_what_it_lacks(hub, memory):
    memory.add("Rocks", "Basalt is a dark rock.")
    report = memory.ingest_text("Basalt is a dark rock. Granite is a pale rock.", verbatim=True)
    assert "Go online once" in " ".join(report.notes)
    (card,) = memory.review()
    assert not card.entry.safe
    memory.apply_all()
    assert [hit.text for hit in memory.search("granite")] == ["Granite is a pale rock."]
