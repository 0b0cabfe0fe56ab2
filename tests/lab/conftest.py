from contextlib import closing

import pytest

from support.virtual_booth import VirtualBooth


@pytest.fixture
def booth():
    with closing(VirtualBooth()) as booth:
        yield booth
