import json
import os
import threading

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

import workbench
from tests.support import real_ollama
from tests.support.fake_ollama import FakeOllama
from workbench.cli import cli
from workbench.settings import Settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    phases=[Phase.explicit, Phase.generate],  # Shrinking a failure can take minutes.
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the user's settings or reaches their Ollama."""
    monkeypatch.setenv("WORKBENCH_CONFIG", str(tmp_path_factory.mktemp("config")))
    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1:1")
    monkeypatch.delenv("WORKBENCH_MODEL", raising=False)


@pytest.fixture
def memory(tmp_path):
    with workbench.open(tmp_path / "test.memory") as opened:
        yield opened


def use_writer(memory, monkeypatch, host, model):
    monkeypatch.setenv("OLLAMA_HOST", host)
    monkeypatch.setenv("WORKBENCH_MODEL", model)
    memory.configure(Settings.current())


@pytest.fixture
def ollama(memory, monkeypatch):
    """A scripted server, whose model "tiny" is the writer."""
    with FakeOllama() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        use_writer(memory, monkeypatch, server.host, "tiny")
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def real_host():
    try:
        with real_ollama.serving() as host:
            yield host
    except real_ollama.NoOllama as reason:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(reason))


@pytest.fixture
def real_writer(memory, monkeypatch, real_host):
    """Makes SmolLM2-360M, under a real Ollama, the writer. Mark such tests `ollama`."""
    use_writer(memory, monkeypatch, real_host, real_ollama.MODEL)


@pytest.fixture
def run(memory):
    """Runs a command on the memory, and returns its JSON or, with `fails`, its message."""

    def run(command, *arguments, fails=False, input=None):
        words = [*command.split(), str(memory.path), "--json", *map(str, arguments)]
        result = CliRunner().invoke(cli, words, input=input, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else json.loads(result.stdout)

    return run
