"""Search by rollouts: over a game's heuristic, and over any trained policy."""
