import pytest

from bridge.pogamut import NotInstalledError
from bridge.pogamut.java import find_jdk
from bridge.pogamut.shim import build_shim
from tests.conftest import NO_POGAMUT


@pytest.fixture(scope="session")
def jdk():
    try:
        return find_jdk()
    except NotInstalledError:
        pytest.skip(NO_POGAMUT)


@pytest.fixture(scope="session")
def gateway(jdk):
    """The class path of the gateway alone, without Pogamut."""
    return build_shim(jdk)
