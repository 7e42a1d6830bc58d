"""From what a user calls an agent to the agent."""
