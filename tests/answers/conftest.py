import pytest

from tests.support.bakery import stock


@pytest.fixture
def bakery(memory):
    return stock(memory)
