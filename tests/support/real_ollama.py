"""An Ollama server of the tests' own, with a small model."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx
from filelock import FileLock

from workbench.paths import cache_folder

MODEL = "smollm2-360m"
REPOSITORY = "HuggingFaceTB/SmolLM2-360M-Instruct"
MODELFILE = '''FROM ./weights
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''


class NoOllama(Exception):
    pass


@contextmanager
def serving():
    """Yields the host of a server that has MODEL."""
    folder = cache_folder() / "tests"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):  # Two servers at once would starve each other.
        program = _program(folder)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            host = f"127.0.0.1:{probe.getsockname()[1]}"
        settings = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(folder / "models")}
        env = os.environ | settings | {"OLLAMA_NO_CLOUD": "1", "NO_PROXY": "127.0.0.1"}
        with (folder / "server.log").open("w") as log:
            server = subprocess.Popen([program, "serve"], env=env, stdout=log, stderr=log)
        try:
            if f"{MODEL}:latest" not in _models(host):
                _create(program, folder, env)
            yield host
        finally:
            server.terminate()
            server.wait()


def _program(folder):
    prefix = folder / "ollama"
    search = os.pathsep.join([os.environ["PATH"], str(prefix / "bin"), str(prefix / "Library/bin")])
    installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if installer and not shutil.which("ollama", path=search):
        channel = ["--override-channels", "-c", "conda-forge"]
        subprocess.run([installer, "create", "-yq", "-p", prefix, *channel, "ollama=*=cpu*"])
    if program := shutil.which("ollama", path=search):
        return program
    raise NoOllama("Ollama is not on PATH, and micromamba, mamba or conda could not install it.")


def _models(host):
    for _ in range(300):
        try:
            listed = httpx.get(f"http://{host}/api/tags", trust_env=False, timeout=30).json()
            return [model["name"] for model in listed["models"]]
        except httpx.TransportError:
            time.sleep(0.1)
    raise NoOllama("Ollama did not start.")


def _create(program, folder, env):
    from huggingface_hub import snapshot_download

    wanted = ["*.json", "model.safetensors"]
    try:
        snapshot_download(REPOSITORY, allow_patterns=wanted, local_dir=folder / "weights")
    except OSError as error:
        raise NoOllama(f"{REPOSITORY} could not be downloaded: {error}") from error
    (folder / "Modelfile").write_text(MODELFILE)
    command = [program, "create", "-q", "q8_0", MODEL]
    subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True)
    shutil.rmtree(folder / "weights")
