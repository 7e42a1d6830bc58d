"""One rollout: whole games, and each learning seat's trajectory in them.

No game is carried from one rollout to the next, so a run resumes exactly from its weights alone.
"""

import dataclasses
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from runnerup.agents.naming.catalogue import AgentSource, resolve, warn_of_held_out
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.core import raw
from runnerup.train.play.collector import Collector
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.league import League

_OF_EACH_DECISION = "observations", "masks", "trajectories", "episode_starts", "global_states"


@dataclasses.dataclass(frozen=True)
class Rollout:
    """T decisions. Each seat's lie together and in order, from an episode start to the game's end.

    Attributes:
        observations: [T, D] float32, the observation of each decision.
        masks: [T, A] bool, the action masks.
        actions: [T], what the policy chose.
        rewards: [T] float64, what that seat got from this decision until its next, or the end.
        episode_starts: [T], where a seat's trajectory begins.
        trajectories: [T], the seat's number in the rollout, `game * num_players + seat`.
        times: [T], the step of the game in which it was made, from 0.
        global_states: [T, S], the global states, if they were asked for.
        teacher_actions: [T], what the teacher would have played, if there was one.
        extras: [T, ...] for each array that the policy returned with its actions.
        line_ups: [games, P], the name of the league's member in each seat of each game, and `self`
            in the learner's. A decision's game is `trajectories // num_players`.
        returns: [games, P], each seat's return, without shaping.
        win_shares: [games, P], each seat's win share.
        held_out: the members of the population that its opponents were, or were trained with.
        mean_return: the mean return of the learner's seats, without shaping.
        environment_seconds: the wall time of the games and the opponents.
        elsewhere: with several workers, how many decisions each of the others has.
    """

    observations: Floats
    masks: Bools
    actions: Ints
    rewards: Floats
    episode_starts: Bools
    trajectories: Ints
    times: Ints
    global_states: Floats | None
    teacher_actions: Ints | None
    extras: dict[str, NDArray[Any]]
    line_ups: NDArray[np.str_]
    returns: Floats
    win_shares: Floats
    held_out: list[str]
    mean_return: float
    environment_seconds: float
    elsewhere: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.actions)

    @property
    def steps(self) -> int:
        """The decisions of all workers together, by which the run's steps grow."""
        return len(self) + sum(self.elsewhere)

    @property
    def episode_ends(self) -> Bools:
        """[T], where a seat's trajectory has its last decision."""
        return np.roll(self.episode_starts, -1)

    def minibatches(self, size: int) -> list[Ints]:
        """The rows, shuffled by NumPy's global generator, in equal parts of about this size.

        With several workers, each has as many parts, and the size is that of theirs together.
        """
        rows = np.random.permutation(len(self))  # noqa: NPY002
        return np.array_split(rows, count_minibatches(self, size))

    def padded(self, values: ArrayLike) -> NDArray[Any]:
        """From [T, ...] to [trajectory, decision, ...], with zeros after each trajectory's end."""
        array = _per_decision("values", values, len(self))
        rows = self.episode_starts.cumsum() - 1
        columns = np.arange(len(self)) - np.flatnonzero(self.episode_starts)[rows]
        shape = self.episode_starts.sum(), columns.max(initial=-1) + 1, *array.shape[1:]
        padded = np.zeros(shape, array.dtype)
        padded[rows, columns] = array
        return padded


def smallest_share(rollout: Rollout) -> int:
    """The fewest decisions that any worker has."""
    return min([len(rollout), *rollout.elsewhere])


def count_minibatches(rollout: Rollout, size: int, least_rows: int = 1) -> int:
    wanted = round(rollout.steps / checks.integer("size", size, 1, checks.MAX_SEED))
    return max(min(wanted, smallest_share(rollout) // least_rows), 1)


@dataclasses.dataclass
class _Step:
    decisions: Decisions
    actions: Ints
    extras: dict[str, NDArray[Any]]
    teacher_actions: Ints | None
    rewards: Floats  # Of all trajectories.


def collect(
    league: League,
    policy: Callable[[Decisions], Any],
    games: int,
    seed: int,
    *,
    global_states: bool = False,
    skip_forced: bool = True,
    shaping: float = 0.0,
    teacher: AgentSource | None = None,
) -> Rollout:
    """Play whole games against a league, update its strengths, and return a `Rollout`.

    The learner has one seat of each game, which rotates, and also those that `self` is drawn for.

    Args:
        policy: it gets `Decisions`, and returns n actions; or those and a dict of arrays with n
            rows, such as values and log probabilities, which the rollout keeps as `extras`.
        games: how many are played, in one batch.
        seed: decides the deals and the opponents. Give each rollout another.
        global_states: whether the policy and the rollout get them, for a centralised critic.
        skip_forced: a seat with one legal move is not asked, and that is no decision.
        shaping: adds this times a seat's final score, less the seats' mean, to its last reward.
        teacher: an agent that is asked what it would play in the learner's seats.
    """
    if not isinstance(league, League):
        raise ValueError(f"league must be a League, not {checks.shown(league)}")
    if not callable(policy):
        raise ValueError(f"policy must be a function of Decisions, not {checks.shown(policy)}")
    games, seed = raw.checked_batch_size(league.game, games, "games"), checks.seed(seed)
    asking = checks.flag("skip_forced", skip_forced), checks.flag("global_states", global_states)
    shaping = checks.real("shaping", shaping, 0, 100)
    adviser = None if teacher is None else resolve(teacher)
    if adviser is not teacher:  # A spec is a run's, which has checked it.
        warn_of_held_out([adviser])

    start, policy_seconds = time.perf_counter(), 0.0
    collector, steps = Collector(league, games, seed, adviser), []
    while not collector.finished:
        decisions = collector.pending_decisions(*asking)
        asked = decisions.trajectories
        policy_seconds -= time.perf_counter()
        # At every step, since it may have memory.
        advice = None if teacher is None else collector.teacher_actions(asked)
        actions, extras = _answer(policy, decisions) if len(asked) else (asked, {})
        policy_seconds += time.perf_counter()
        steps.append(_Step(decisions, actions, extras, advice, collector.step(asked, actions)))
    environment_seconds = time.perf_counter() - start - policy_seconds

    collector.record_results()
    if shaping:
        steps[-1].rewards += shaping * collector.centred_scores()
    return _by_trajectory(steps, collector, environment_seconds)


def _answer(
    policy: Callable[[Decisions], Any], decisions: Decisions
) -> tuple[Ints, dict[str, NDArray[Any]]]:
    answer, count = policy(decisions), len(decisions.trajectories)
    has_extras = isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], Mapping)
    if isinstance(answer, tuple) and len(answer) == 2 and not has_extras and np.ndim(answer[0]):
        raise ValueError("what a policy returns beside its actions must be a dict of arrays")
    actions, extras = answer if has_extras else (answer, {})
    # Copies, since a policy may refill its arrays.
    kept = {name: _per_decision(name, each, count).copy() for name, each in extras.items()}
    return checks.integer_array("the policy's actions", actions, (count,)), kept


def _per_decision(name: str, values: ArrayLike, count: int) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape[:1] != (count,):
        raise ValueError(f"{name} must have a row for each of {count} decisions, not {array.shape}")
    return array


def _by_trajectory(steps: list[_Step], collector: Collector, environment_seconds: float) -> Rollout:
    asked = [step.decisions.trajectories for step in steps]
    rows = np.empty(sum(map(len, asked)), np.int64)
    rows[np.concatenate(asked).argsort(kind="stable")] = np.arange(len(rows))
    rows_by_step = np.split(rows, np.cumsum([len(each) for each in asked])[:-1])

    def joined(parts: Sequence[Any]) -> Any:
        if not (given := [part for part in parts if part is not None]):
            return None
        whole = np.empty((len(rows), *given[0].shape[1:]), np.result_type(*given))
        for its_rows, part in zip(rows_by_step, parts, strict=True):
            if len(its_rows):
                whole[its_rows] = part
        return whole

    forms = {
        tuple(sorted((name, array.shape[1:]) for name, array in step.extras.items()))
        for step in steps
        if len(step.actions)
    }
    if len(forms) > 1:
        found = " and ".join(str(dict(each)) for each in sorted(forms)[:2])
        raise ValueError(f"the policy must always return the same extras and shapes, not {found}")
    return Rollout(
        **{
            name: joined([vars(step.decisions)[name] for step in steps])
            for name in _OF_EACH_DECISION
        },
        actions=joined([step.actions for step in steps]),
        rewards=joined(_until_the_next_decision(steps)),
        times=joined([np.full(len(each), time) for time, each in enumerate(asked)]),
        teacher_actions=joined([step.teacher_actions for step in steps]),
        extras={
            name: joined([step.extras.get(name) for step in steps])
            for name, _ in min(forms, default=())
        },
        line_ups=collector.line_ups(),
        returns=collector.final.returns,
        win_shares=collector.final.win_shares,
        held_out=collector.held_out(),
        mean_return=collector.mean_return(),
        environment_seconds=environment_seconds,
    )


def _until_the_next_decision(steps: list[_Step]) -> Sequence[Floats]:
    """For each step's decisions, their seats' rewards from then on."""
    earned, rewards = np.zeros(len(steps[0].rewards)), []
    for step in reversed(steps):
        earned += step.rewards
        rewards.append(earned[step.decisions.trajectories])
        earned[step.decisions.trajectories] = 0
    return rewards[::-1]
