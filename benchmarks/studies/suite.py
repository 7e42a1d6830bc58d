"""Fixed suites: games, options, deals and opponents that are the same for everybody."""

from collections.abc import Callable, Mapping

from runnerup.agents.naming.catalogue import BUILT_IN, built_in
from runnerup.agents.naming.spec import AgentSpec
from runnerup.base.paths import PathName
from runnerup.base.text import as_command
from runnerup.base.versions import versions_with
from runnerup.benchmarks.jobs.finished_work import IfChanged
from runnerup.benchmarks.jobs.workspace import open_workspace, suite_begun_in
from runnerup.benchmarks.matches.cross_play import Grid, cross_play_from, headlines_from
from runnerup.benchmarks.matches.duplicate import checked_records, play_matches
from runnerup.benchmarks.matches.summaries import timing_of
from runnerup.benchmarks.schema.outcome import Results, SuiteResults
from runnerup.benchmarks.studies.curves import curves_of_agents
from runnerup.benchmarks.studies.entrants import (
    Agents,
    by_labels,
    cautions_about,
    entrants_of,
    words_for,
)
from runnerup.benchmarks.studies.plans import command_line, plan_of
from runnerup.benchmarks.studies.publish import finish
from runnerup.benchmarks.studies.suite_file import Suite
from runnerup.envs.catalogue import game_class
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game


def run_suite(
    suite: str = "standard",
    agents: Agents | None = None,
    *,
    game: str | None = None,
    deals: int | None = None,
    out: PathName | None = None,
    on_progress: Callable[[float], None] | None = None,
    record: int = 0,
    workers: int | None = None,
    ray: str | None = None,
    report: bool = True,
    trust: bool = False,
    if_changed: IfChanged = "stop",
) -> SuiteResults:
    """Play each agent, by default the suite's own baselines, in each event that it fits.

    `game` keeps to that game's events, and `deals` to the suite's first deals, for a slow agent.
    `on_progress` gets the share of the work that is done. `trust` and `if_changed` are as in
    `run_benchmark`.
    """
    fixed = Suite.named(suite_begun_in(out, suite))
    suite, deals = fixed.name, fixed.first_deals(deals)
    record, game = checked_records(record, out), None if game is None else game_class(game).name
    given = [BUILT_IN + name for name in fixed.baselines] if agents is None else agents
    (entrants,) = entrants_of(("agents", given, 1), trust=trust)
    specs = [each.spec for each in entrants]
    events = {name: event for name, event in fixed.events.items() if game in (None, event.game)}
    if not events:
        raise ValueError(f"the suite {suite} has no event of {game}")

    names = {name for event in events.values() for name in event.opponents}
    reserved = {name: built_in(name) for name in names}
    labelled = by_labels(specs, beside=reserved)
    grids, misfits = {}, {}
    for name, event in events.items():
        rules = event.rules()
        misfits[name] = _misfits(rules, labelled)
        fitting = {label: labelled[label] for label in labelled if label not in misfits[name]}
        if fitting:
            grids[name] = Grid(rules, fitting, event.line_ups(), deals, fixed.seed, record)
    for label in labelled if agents is not None else []:
        if all(label in reasons for reasons in misfits.values()):
            raise next(iter(misfits.values()))[label]
    curves = {name: curves_of_agents(grid.game, grid.agents) for name, grid in grids.items()}

    command = command_line(
        ["benchmark", *([game] if game else [])],
        None,
        specs,
        suite=fixed.id,
        agents=None if agents is None else words_for(entrants),
        deals=None if deals == fixed.deals else deals,
        record=record or None,
    )
    with open_workspace(out, plan_of(command, specs), workers, ray, if_changed) as space:
        matches = [match for grid in grids.values() for match in grid.matches().values()]
        tallies = iter(play_matches(matches, space, on_progress))

        played, has_headlines = {}, fixed.headlines
        for name, grid in grids.items():
            singles = grid.singles(tallies)
            played[name] = Results(
                grid.game,
                deals,
                grid.seed,
                agents=[],
                cross_play=cross_play_from(singles, rated=not has_headlines),
                headlines=headlines_from(singles) if has_headlines else [],
                curves=curves[name],
                timing=timing_of((label, side) for (label, _), side in singles.items()),
            )
        absent = [(label, name, why) for name in misfits for label, why in misfits[name].items()]
        skipped = [f"{label} in {name}: {why}" for label, name, why in absent]
        results = SuiteResults(
            suite,
            fixed.version,
            fixed.deals,
            played,
            skipped if agents is not None else [],
            command=as_command(command),
            versions=versions_with("scipy"),
            cautions=cautions_about(specs),
        )
        return finish(results, space, report)


def _misfits(game: Game, agents: Mapping[str, AgentSpec]) -> dict[str, DeclinedError]:
    reasons = {}
    for label, spec in agents.items():
        try:
            spec(game)
        except DeclinedError as error:
            reasons[label] = error
    return reasons
