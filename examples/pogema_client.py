"""Plans for a POGEMA environment, and steps it to the end.

    pip install 'pogema>=1.4'
    python examples/pogema_client.py

POGEMA answers a collision by holding agents back. So there was none if every agent is where the plan puts it.
"""

import numpy as np
from pogema import GridConfig, pogema_v0

import halfway

#: Whether each of POGEMA's collision systems always lets an agent enter a cell that another is leaving.
FOLLOWING = {"soft": True, "priority": False, "block_both": False}


def run(config: GridConfig, following: bool) -> halfway.Result:
    env = pogema_v0(config)
    env.reset()
    world = env.unwrapped
    # POGEMA's "xy" is (row, column), so cells are reversed on the way in and on the way out.
    starts, goals = np.flip(world.get_agents_xy(), 1), np.flip(world.get_targets_xy(), 1)
    found = halfway.mapf(
        world.get_obstacles(),
        starts,
        goals,
        following=following,
        max_moves=config.max_episode_steps,
        time_limit=5,
    )
    if found.plan is None:
        raise RuntimeError(f"there is no plan: {found}")

    terminated = [True]
    for step, cells in enumerate(np.flip(found.plan[1:], 2), 1):
        moves = (cells - world.get_agents_xy()).tolist()
        _, _, terminated, _, _ = env.step([config.MOVES.index(move) for move in moves])
        if not np.array_equal(world.get_agents_xy(), cells):
            raise RuntimeError(f"a collision at step {step}")
    if not all(terminated):
        raise RuntimeError("the episode has not ended")
    return found


def crowd(system: str, seed: int = 1) -> GridConfig:
    # With "nothing", an agent stays on the board after it arrives, as halfway's do.
    rules = {"collision_system": system, "on_target": "nothing", "max_episode_steps": 256}
    return GridConfig(size=24, density=0.2, num_agents=48, seed=seed, **rules)


if __name__ == "__main__":
    for system, following in FOLLOWING.items():
        print(f"{system}: no collision in {run(crowd(system), following)}")
