"""Prompt tokens as the peers were measured: message contents under SmolLM2's tokenizer."""

from functools import cache

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer


@cache
def tokenizer():
    file = hf_hub_download("HuggingFaceTB/SmolLM2-1.7B-Instruct", "tokenizer.json")
    return Tokenizer.from_file(file).compile()


def prompt_tokens(calls):
    """`calls` are recorded ones, from `memory.store.queue.calls()`."""
    contents = (message["content"] for call in calls for message in call["messages"])
    return sum(len(tokenizer().encode(text, add_special_tokens=False)) for text in contents)
