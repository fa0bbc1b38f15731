"""Environments for reinforcement learning. They need the extra `rl`.

Importing this registers `Smith/Duel-v0` with Gymnasium.
"""

try:
    import gymnasium

    from smith.envs.parallel import ArenaParallelEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"smith.envs needs {error.name}. Install Smith with its extra: '.[rl]'."
    ) from error

parallel_env = ArenaParallelEnv

gymnasium.register(
    "Smith/Duel-v0",
    entry_point="smith.envs.duel:DuelEnv",
    vector_entry_point="smith.envs.duel:DuelVectorEnv",
)
