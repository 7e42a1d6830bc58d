"""The benchmark: agents in the same games, and cross-play among them."""

from collections.abc import Callable

from runnerup.agents.naming.catalogue import built_in, word_for
from runnerup.base import checks
from runnerup.base.paths import PathName
from runnerup.base.text import as_command
from runnerup.base.versions import versions_with
from runnerup.benchmarks.jobs.finished_work import IfChanged
from runnerup.benchmarks.jobs.workspace import open_workspace
from runnerup.benchmarks.matches.cross_play import Grid, cross_play_from
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.duels import duel_matches, duel_results, leads_in
from runnerup.benchmarks.matches.duplicate import MOST_DEALS, checked_records, play_matches
from runnerup.benchmarks.matches.payoffs import payoff_matches, payoffs_from
from runnerup.benchmarks.matches.sequential import play_until_clear
from runnerup.benchmarks.matches.summaries import Side, timing_of
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import Results
from runnerup.benchmarks.stats.intervals import LOOKS, clear_signs
from runnerup.benchmarks.studies.curves import curves_of_agents, rating_curves
from runnerup.benchmarks.studies.entrants import (
    Agents,
    Entrant,
    by_labels,
    cautions_about,
    entrants_of,
    words_for,
)
from runnerup.benchmarks.studies.plans import command_line, plan_of
from runnerup.benchmarks.studies.publish import finish
from runnerup.envs.core.game import Game, require_game

_STOPPED_EARLY = (
    "This stopped at the first look at which one agent was significantly better, if any. "
    "'Better' allows for the looks. The intervals don't, and tend to overstate the winner's lead."
)


def run_benchmark(
    game: Game,
    agents: Agents,
    *,
    deals: int = 2000,
    seed: int = 0,
    out: PathName | None = None,
    on_progress: Callable[[int], None] | None = None,
    cross_play: bool = False,
    against: Agents = (),
    payoffs: bool = False,
    until_clear: bool = False,
    record: int = 0,
    workers: int | None = None,
    ray: str | None = None,
    report: bool = True,
    trust: bool = False,
    if_changed: IfChanged = "stop",
) -> Results:
    """Play `agents` against each other on held-out deals, and return the `Results`.

    To say which of two is better, each also takes one seat against copies of the other.

    Args:
        agents: a list, or a mapping from labels. The last fills any seats that are left, and a
            single one plays against `random`. A run's folder `checkpoints` stands for all in it.
        on_progress: gets the number of deals played so far, by an average match.
        cross_play: each also plays against copies of each. There may be more agents than seats.
        against: each also plays against copies of each of these opponents.
        payoffs: they are also seated in every way, which gives the full payoff tensor.
        until_clear: for two agents, stop as soon as one is significantly better, or at `deals`.
        trust: the files among the agents may be ones that run code.
        if_changed: if an agent has changed since an unfinished `out` began: "stop" with an error,
            "redo" its jobs, or "keep" them with a caution in the results.
    """
    require_game(game)
    deals, seed = checks.integer("deals", deals, 1, MOST_DEALS), checks.seed(seed)
    cross_play, record = checks.flag("cross_play", cross_play), checked_records(record, out)
    payoffs, until_clear = checks.flag("payoffs", payoffs), checks.flag("until_clear", until_clear)
    given, rivals = entrants_of(("agents", agents, 1), ("against", against, 0), trust=trust)
    if rivals and cross_play:
        raise ValueError("give either against or cross_play, which plays the agents themselves")
    cross_play |= not rivals and any(each.run for each in given)
    entrants = [*given]
    if len(given) == 1 < game.num_players:
        entrants.append(Entrant(built_in("random"), word_for(built_in("random"))))
    if not (cross_play or rivals or payoffs):
        checks.items(
            f"agents, for {game.num_players} seats without cross-play,",
            entrants,
            1,
            game.num_players,
        )
    if until_clear and (len(entrants) != 2 or is_solo(game) or cross_play or rivals or payoffs):
        raise ValueError("until_clear compares two agents, and does nothing else")
    checks.integer("deals, until clear,", deals, 1, LOOKS[-1] if until_clear else MOST_DEALS)
    everyone = [each.spec for each in [*entrants, *rivals]]
    for spec in {spec.identity: spec for spec in everyone}.values():
        spec(game)  # A bad agent should fail before there is a folder.

    labelled = by_labels(each.spec for each in entrants)
    curves, specs = curves_of_agents(game, labelled), [*labelled.values()]
    together = [Match(game, specs, deals, seed, record)] if len(specs) <= game.num_players else []
    rows = labelled if cross_play else dict([*labelled.items()][: len(given)]) if rivals else {}
    columns = by_labels((each.spec for each in rivals), beside=labelled) or labelled
    grid = Grid(game, rows, {label: [spec] for label, spec in columns.items()}, deals, seed, record)
    profiles = payoff_matches(game, labelled, deals, seed) if payoffs else []
    duels = duel_matches(game, labelled, deals, seed) if together and not cross_play else {}
    # Cross-play holds all duels, and a line-up of just two agents is the first of theirs.
    further = {pair: match for pair, match in duels.items() if [*pair] != [*labelled]}
    command = command_line(
        ["benchmark", game.id],
        game,
        everyone,
        agents=words_for(entrants),
        against=words_for(rivals) or None,
        deals=deals,
        seed=seed,
        cross_play=cross_play,
        record=record or None,
        payoffs=payoffs,
        until_clear=until_clear,
    )
    with open_workspace(out, plan_of(command, everyone), workers, ray, if_changed) as space:
        in_deals = None if on_progress is None else lambda done: on_progress(round(done * deals))
        matches = [*together, *grid.matches().values(), *profiles, *further.values()]
        if until_clear:
            played, sign = play_until_clear(matches, space, in_deals)
        else:
            played = play_matches(matches, space, in_deals)
        tallies = iter(played)
        sides = {
            label: Side(match, tally, index)
            for match, tally in zip(together, tallies, strict=False)
            for index, label in enumerate(labelled)
        }
        singles = grid.singles(tallies)
        crossed = cross_play_from(singles) if singles else None
        tensor = payoffs_from([*labelled], game.num_players, tallies) if payoffs else None
        met = {
            pair: Side(match, next(tallies), 0) if pair in further else sides[pair[0]]
            for pair, match in duels.items()
        } or singles
        leads = leads_in(met, [*sides])
        signs = [sign] if until_clear else clear_signs(lead.win_share for lead in leads)
        results = Results(
            game,
            played[0].deals,
            seed,
            agents=[side.result(label) for label, side in sides.items()],
            differences=[lead.difference(sign) for lead, sign in zip(leads, signs, strict=True)],
            duels=duel_results(met, [*sides]),
            cross_play=crossed,
            curves=curves + rating_curves(dict(zip(labelled, entrants, strict=True)), crossed),
            timing=timing_of(
                [*sides.items(), *((pair[0], side) for pair, side in singles.items())]
            ),
            payoffs=tensor,
            command=as_command(command),
            versions=versions_with("scipy"),
            cautions=cautions_about(specs) + ([_STOPPED_EARLY] if until_clear else []),
        )
        return finish(results, space, report)
