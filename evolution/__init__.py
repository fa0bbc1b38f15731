"""Search algorithms, experiments, the places where rounds run, and the run store."""

import bridge

bridge.refuse_hidden("agent", "arena")
