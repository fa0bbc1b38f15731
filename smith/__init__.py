"""The command line and what it shows."""

import bridge  # noqa: F401 (it serves the module paths of earlier releases)
