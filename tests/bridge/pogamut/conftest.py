import pytest

from bridge.pogamut import NotInstalledError, Pogamut, find_installation
from bridge.pogamut.java import find_jdk
from bridge.pogamut.shim import build_shim


@pytest.fixture(scope="session")
def jdk():
    try:
        return find_jdk()
    except NotInstalledError as error:
        pytest.skip(f"needs a JDK: {error}")


@pytest.fixture(scope="session")
def gateway(jdk):
    """The class path of the gateway alone, without Pogamut."""
    return build_shim(jdk)


@pytest.fixture(scope="session")
def installation():
    try:
        return find_installation()
    except NotInstalledError:
        pytest.skip("needs Java and Pogamut's jars (see docs/pogamut.md)")


@pytest.fixture(scope="module")
def pogamut(installation):
    with Pogamut(installation) as started:
        yield started
