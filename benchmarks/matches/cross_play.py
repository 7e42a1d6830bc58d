"""Cross-play: one seat of each agent against copies of each opponent, all on the same deals."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from runnerup.agents.naming.spec import AgentSpec
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.summaries import Side, paired_differences
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import AgentResult, CrossPlay, Headline
from runnerup.benchmarks.stats.intervals import least_of, mean_of
from runnerup.benchmarks.stats.ratings import ratings_from
from runnerup.benchmarks.stats.tally import Tally
from runnerup.envs.core.game import Game

ALONE = "alone"


@dataclasses.dataclass(frozen=True)
class Grid:
    """The matches of each of `agents` against each of `opponents`, both by their labels."""

    game: Game
    agents: Mapping[str, AgentSpec]
    opponents: Mapping[str, Sequence[AgentSpec]]  # The last of each fills the seats that are left.
    deals: int
    seed: int
    records: int = 0

    def matches(self) -> dict[tuple[str, str], Match]:
        return {
            (label, against): Match(self.game, [source, *rest], self.deals, self.seed, self.records)
            for label, source in self.agents.items()
            for against, rest in ({ALONE: []} if is_solo(self.game) else self.opponents).items()
        }

    def singles(self, tallies: Iterator[Tally]) -> dict[tuple[str, str], Side]:
        """The single agent's side of each match. It takes one of `tallies` for each."""
        return {pair: Side(match, next(tallies), 0) for pair, match in self.matches().items()}


def cross_play_from(singles: Mapping[tuple[str, str], Side], rated: bool = True) -> CrossPlay:
    match = next(iter(singles.values())).match
    table: dict[str, dict[str, AgentResult]] = {}
    columns: dict[str, dict[str, Side]] = {}
    duels = {}
    for (label, against), side in singles.items():
        table.setdefault(label, {})[against] = side.result(label)
        columns.setdefault(against, {})[label] = side
        if rated and label != against and not is_solo(match.game):
            duels[label, against] = side.win_share(), side.rest.win_share()
    ratings = ratings_from(duels, match.game.num_players, match.seed) if duels else None
    return CrossPlay(table, paired_differences(match.game, columns), ratings)


def headlines_from(singles: Mapping[tuple[str, str], Side]) -> list[Headline]:
    """In win share, and also in return where that is another figure."""
    headlines = []
    for agent in dict.fromkeys(label for label, _ in singles):
        sides = {rival: side for (label, rival), side in singles.items() if label == agent}
        wins = [side.win_share() for side in sides.values()]
        returns = [side.mean_return() for side in sides.values()]
        differ = [each.mean for each in wins] != [each.mean for each in returns]
        has_returns = differ and returns[0].estimate_if_enough()
        for measure, scores in {
            "win share": wins,
            **({"return": returns} if has_returns else {}),
        }.items():
            worst, interval = least_of(scores)
            headlines.append(
                Headline(agent, measure, mean_of(scores).estimate(), interval, [*sides][worst])
            )
    return headlines
