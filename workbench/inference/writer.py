"""An Ollama model that answers one narrow question at a time."""

import re
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

import msgspec

from workbench.errors import BadReply, ModelUnavailable, TooLong
from workbench.inference.prompts import Message, unguarded
from workbench.inference.schemas import Schema, schema_of
from workbench.inference.server import Json, ModelInfo, Server
from workbench.task import Task
from workbench.text import shorten

Shape = TypeVar("Shape", bound=msgspec.Struct)

_CAPABLE_FROM = 3_000_000_000  # parameters
_LARGE_FROM = 3_500_000_000  # Models that are called "4B" have 3.8B or more.
_THINKING_TOKENS = 2048
_THOUGHT = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCE = re.compile(r"```(?:json)?\s*(.*?)\s*```", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:\\|u[0-9a-fA-F]{4}|([a-zA-Z]{2,}))")


class Profile(NamedTuple):
    """The few settings in which the pipeline differs with a model's size."""

    capable: bool  # It can judge, and answer from many notes.
    large: bool  # It may summarise freely, and mostly admits what it does not know.
    context: int  # Fixed, because a change makes Ollama load the model again.
    passage_tokens: int

    @classmethod
    def of(cls, model: ModelInfo) -> "Profile":
        capable, large = (not 0 < model.parameters < n for n in (_CAPABLE_FROM, _LARGE_FROM))
        context = min(model.context, 8192 if capable else 4096)
        return cls(capable, large, context, min(1600 if large else 540, context // 4))


class Call(msgspec.Struct):
    """The record of one request."""

    model: str
    options: Json
    messages: list[Message]
    reply: str = ""
    error: str = ""
    prompt_tokens: int = 0
    seconds: float = 0


class Writer:
    def __init__(self, server: Server, name: str, task: Task) -> None:
        self.name = name
        self._server = server
        self._model = server.show(name, task)
        if self._model.capabilities and "completion" not in self._model.capabilities:
            raise ModelUnavailable(f"{name} cannot write text. Choose an instruction model.")
        self.profile = Profile.of(self._model)

    def ask(
        self,
        messages: list[Message],
        shape: type[Shape],
        task: Task,
        *,
        narrow: Mapping[str, Schema] | None = None,
        tokens: int = 200,
        temperature: float = 0,
        record: Callable[[Call], object] = lambda call: None,
        partial: Callable[[str], object] = lambda reply: None,
    ) -> Shape:
        """Raises BadReply if a second try is unusable too. `partial` gets the reply so far."""
        schema = schema_of(shape, narrow or {})
        retried = False
        while True:
            call = Call(self.name, self._options(tokens, temperature), messages)
            started = time.monotonic()
            try:
                self._generate(call, schema, task, partial)
                return self._decode(_mended(call), shape)
            except BaseException as error:
                call.error = str(error)
                overflowed = isinstance(error, TooLong) and not call.reply
                if retried or overflowed or not isinstance(error, BadReply):
                    raise
                # The very same request would fail in the same way.
                retried, tokens, temperature = True, tokens * 2, max(temperature, 0.3)
            finally:
                call.seconds = round(time.monotonic() - started, 3)
                record(call)

    def _options(self, tokens: int, temperature: float) -> Json:
        return {
            "num_ctx": self.profile.context,
            "num_predict": tokens + (_THINKING_TOKENS if self._must_think else 0),
            "temperature": temperature,
            "repeat_penalty": 1.0,  # A faithful chunk repeats its source.
        }

    @property
    def _must_think(self) -> bool:
        return self._model.family.replace("-", "") == "gptoss"

    def _request(self, call: Call, schema: Schema) -> tuple[str, Json]:
        body = {"model": self.name, "options": call.options, "format": schema, "stream": True}
        body |= {"truncate": False, "shift": False}  # Otherwise an overflow is silent.
        if self._must_think:
            return "/api/chat", body | {"messages": call.messages, "think": "low"}
        if "thinking" not in self._model.capabilities:
            return "/api/chat", body | {"messages": call.messages}
        # With thinking off, chat loses the schema before Ollama 0.31.2; generate never does.
        *setting, question = call.messages
        labels = {"system": "", "user": "Example input:\n", "assistant": "Example reply:\n"}
        system = "\n\n".join(labels[turn["role"]] + turn["content"] for turn in setting)
        return "/api/generate", body | {
            "system": system,
            "prompt": question["content"],
            "think": False,
        }

    def _generate(
        self, call: Call, schema: Schema, task: Task, partial: Callable[[str], object]
    ) -> None:
        part: Json = {}
        for part in self._server.stream(*self._request(call, schema), task):
            call.reply += part.get("response") or (part.get("message") or {}).get("content") or ""
            partial(_mended(call))
        call.prompt_tokens = part.get("prompt_eval_count", 0)
        if call.prompt_tokens >= self.profile.context:  # An older server, which ignores `truncate`.
            call.reply = ""
            raise TooLong(f"The text does not fit the context of {self.name}.")
        if not part.get("done"):
            raise BadReply(f"The reply of {self.name} broke off before its end.")
        if part.get("done_reason") == "length":
            raise TooLong(f"The reply of {self.name} was cut off at its length limit.")

    def _decode(self, reply: str, shape: type[Shape]) -> Shape:
        text = _THOUGHT.sub("", reply).strip()
        if not text:
            raise BadReply(f"{self.name} gave an empty reply.")
        fenced = None if text.startswith("{") else _FENCE.search(text)
        try:
            return msgspec.json.decode(fenced[1] if fenced else text, type=shape, strict=False)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise BadReply(
                f"{self.name} did not answer in the form asked for: “{shorten(text)}”"
            ) from error


def _mended(call: Call) -> str:
    r"""The reply, with LaTeX escaped where the model forgot: JSON reads `\theta` as a tab."""

    def mend(escape: re.Match[str]) -> str:
        word = escape[1] or ""
        is_new_line = word[:1] == "n" and not any(escape[0] in m["content"] for m in call.messages)
        return f"\\{escape[0]}" if word and not is_new_line else escape[0]

    return _ESCAPE.sub(mend, unguarded(call.reply))
