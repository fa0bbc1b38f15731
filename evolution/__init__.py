"""Search algorithms, experiments, the places where rounds run, and the run store."""

import bridge  # noqa: F401 (it serves the module paths of earlier releases)
