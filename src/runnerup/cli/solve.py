"""`runnerup solve`"""

from runnerup import agents
from runnerup.agents.catalogue import make_agent, pinned
from runnerup.cli.arguments import Assignments, Trust, agents_from, game_from
from runnerup.cli.terminal import print_table


def solve(
    game: str, /, *, against: str | None = None, option: Assignments = None, trust: Trust = False
) -> None:
    """Work out each seat's exact chance to win First to Reverse.

    With `--option reroll=true` it finds an equilibrium, and what a best response gains against it.

    Args:
        game: `first_to_reverse`
        against: An agent to put in all seats instead, to see how far it is from optimal.
        option: A game option, such as `turnarounds=10,18,28,35`. Repeat it for more.
    """
    rules = game_from(game, option)
    if against is None:
        chances = agents.solve(rules).win_chances
        if rules.traits.options_for_decisions:
            rows = ([str(seat), f"{chance:.4f}"] for seat, chance in enumerate(chances))
            print_table(["seat", "chance to win"], rows)
            return
    seats = range(rules.num_players)
    given = [] if against is None else pinned(agents_from([against], trust))
    players = [make_agent(source, rules, seat) for source in given for seat in seats]
    print_table(
        ["seat", "chance to win", "with a best response", "gain"],
        (
            [
                str(response.seat),
                f"{response.win_chance - response.gain:.4f}",
                f"{response.win_chance:.4f}",
                f"{response.gain:.6f}",
            ]
            for response in agents.best_responses(rules, players or None)
        ),
    )
