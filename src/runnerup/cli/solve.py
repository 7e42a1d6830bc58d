"""`runnerup solve`"""

from runnerup import agents
from runnerup.agents.naming.catalogue import resolve
from runnerup.cli.arguments import Assignments, Trust, game_from
from runnerup.cli.terminal import print_table, print_text


def solve(
    game: str, /, *, against: str | None = None, option: Assignments = None, trust: Trust = False
) -> None:
    """Compute an equilibrium, or an agent's exact exploitability, in a game that is small enough.

    It prints each seat's win share, what its best response gains, and their sum, the NashConv.

    Args:
        game: `why_first` with one stage, such as a preset, or `first_to_reverse`.
        against: An agent for all seats, in place of the equilibrium. It must have no memory.
        option: A game option, such as `preset=small2` or `reroll=true`. Repeat it for more.
    """
    rules = game_from(game, option)
    if against is None and rules.traits.options_for_decisions:
        chances = agents.solve(rules).win_chances
        rows = ([str(seat), f"{chance:.4f}"] for seat, chance in enumerate(chances))
        print_table(["seat", "chance to win"], rows)
        return
    given = None if against is None else resolve(against, trust)
    responses = agents.best_responses(rules, given)
    print_table(
        ["seat", "chance to win", "with a best response", "gain"],
        (
            [
                str(response.seat),
                f"{response.win_chance - response.gain:.4f}",
                f"{response.win_chance:.4f}",
                f"{response.gain:.6f}",
            ]
            for response in responses
        ),
    )
    print_text("", f"NashConv: {sum(response.gain for response in responses):.6f}")
    if against is None and (rules.num_players > 2 or rules.traits.return_sum is None):
        print_text("This is no two-player constant-sum game, so no equilibrium is promised.")
