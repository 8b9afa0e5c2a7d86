import pytest

from tests.planted.harness import serve
from tests.reference.wire import connect


@pytest.fixture
def http():
    with connect(serve()) as client:
        yield client
