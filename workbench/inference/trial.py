"""Finding out which models a server has, and whether one of them works."""

import time

import msgspec

from workbench.inference.prompts import prompt
from workbench.inference.server import ModelInfo, Server
from workbench.inference.writer import Writer
from workbench.task import Task
from workbench.text import shorten


class _Reply(msgspec.Struct):
    sentence: str


def installed(server: Server, task: Task) -> list[ModelInfo]:
    """The largest first."""
    models = [server.show(name, task) for name in server.models(task)]
    return sorted(models, key=lambda model: -model.parameters)


def try_out(server: Server, name: str, task: Task) -> str:
    """Puts one small question, and says how it went. Raises if the reply is unusable."""
    started = time.monotonic()
    writer = Writer(server, name, task)
    reply = writer.ask(prompt("trial"), _Reply, task, tokens=60)
    verdict = f"{name} answered in {time.monotonic() - started:.1f} s: “{shorten(reply.sentence)}”"
    small = " It is small, so expect weak proposals; 4B parameters or more do better."
    return verdict if writer.profile.large else verdict + small
