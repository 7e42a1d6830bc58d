"""The benchmark: agents at one table, and each against a table of each other."""

from collections.abc import Callable, Sequence

from runnerup.agents.catalogue import AgentSource, agent_from, name_of, pinned
from runnerup.base import checks
from runnerup.base.paths import PathName
from runnerup.base.text import as_command
from runnerup.benchmarks.jobs.workspace import open_workspace
from runnerup.benchmarks.matches.cross_play import Grid, cross_play_from
from runnerup.benchmarks.matches.duplicate import MOST_DEALS, Match, checked_records, play_matches
from runnerup.benchmarks.matches.summaries import (
    Side,
    labelled_beside,
    labels_of,
    paired_differences,
    timing_of,
)
from runnerup.benchmarks.schema.outcome import Results
from runnerup.benchmarks.stats.ratings import MOST_AGENTS
from runnerup.benchmarks.studies.curves import curves_of_agents
from runnerup.benchmarks.studies.plans import command_line, plan_of
from runnerup.benchmarks.studies.publish import finish
from runnerup.envs.core.game import Game, require_game
from runnerup.envs.core.provenance import versions_with


def run_benchmark(
    game: Game,
    agents: Sequence[AgentSource],
    *,
    deals: int = 2000,
    seed: int = 0,
    out: PathName | None = None,
    on_progress: Callable[[int], None] | None = None,
    cross_play: bool = False,
    against: Sequence[AgentSource] = (),
    record: int = 0,
    workers: int | None = None,
    ray: str | None = None,
    report: bool = True,
) -> Results:
    """Play `agents` against each other on deals that no batch ever trains on.

    The last agent fills any seats that are left; a single one plays against `random`.
    With `cross_play` each also meets a table of each, and there may be more agents than seats.
    With `against` each also meets a table of each of those.
    `on_progress` gets the number of deals played so far, by an average match.
    """
    require_game(game)
    deals, seed = checks.integer("deals", deals, 1, MOST_DEALS), checks.seed(seed)
    cross_play, record = checks.flag("cross_play", cross_play), checked_records(record, out)
    sources = _checked_agents(game, agents, cross_play)
    everyone = pinned([*sources, *checks.items("against", against, 0, MOST_AGENTS)])
    sources, rivals = everyone[: len(sources)], everyone[len(sources) :]
    for source in everyone:
        agent_from(source, game)  # A bad name should fail before there is a folder.
    labelled = dict(zip(labels_of(sources), sources, strict=True))
    curves = curves_of_agents(game, labelled)

    table = [Match(game, sources, deals, seed, record)] if len(sources) <= game.num_players else []
    if rivals and cross_play:
        raise ValueError("give either against or cross_play, which plays the agents themselves")
    given = dict(list(labelled.items())[: len(agents)])
    rows = labelled if cross_play else given if rivals else {}
    taken = [label for label, source in labelled.items() if source not in rivals]
    grid = Grid(game, rows, labelled_beside(taken, rivals) or labelled, deals, seed, record)
    flags = {"deals": deals, "seed": seed, "cross_play": cross_play, "record": record or None}
    names = [name_of(source) for source in sources]
    command = command_line(
        ["benchmark", game.id],
        game,
        everyone,
        agents=names,
        against=[*map(name_of, rivals)] or None,
        **flags,
    )
    with open_workspace(out, plan_of(command, everyone), workers, ray) as space:
        in_deals = None if on_progress is None else lambda done: on_progress(round(done * deals))
        tallies = iter(play_matches([*table, *grid.matches().values()], space, in_deals))

        sides = {
            label: Side(match, tally, index)
            for match, tally in zip(table, tallies, strict=False)
            for index, label in enumerate(labelled)
        }
        singles = grid.singles(tallies)
        results = Results(
            game,
            deals,
            seed,
            agents=[side.result(names[side.index]) for side in sides.values()],
            differences=paired_differences({None: sides}),
            cross_play=cross_play_from(singles) if singles else None,
            curves=curves,
            timing=timing_of(
                [*sides.items(), *((pair[0], side) for pair, side in singles.items())]
            ),
            command=as_command(command),
            versions=versions_with("scipy"),
        )
        return finish(results, space, report)


def _checked_agents(game: Game, agents: object, cross_play: bool) -> list[AgentSource]:
    players = game.num_players
    if cross_play:
        sources = checks.items("agents", agents, 1, MOST_AGENTS)
    else:
        sources = checks.items(
            f"agents, for {players} seats without cross-play,", agents, 1, players
        )
    if len(sources) == 1 < players:
        sources.append("random")
    return sources
