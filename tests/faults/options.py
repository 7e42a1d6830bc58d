"""Valid options for each game, drawn from all that it takes, and often from the extremes."""

import runnerup


def random_game(name, rng):
    return runnerup.make_game(name, **_OPTIONS[name](rng))


def _between(rng, low, high):
    """Small numbers are likelier, as they make more happen in a step."""
    small = rng.randint(low, low + (high - low) // 8)
    return rng.choice([low, high, small, small, rng.randint(low, high)])


def _why_first(rng):
    players = rng.randint(2, 6)
    values = rng.sample([*range(-9, 0), *range(1, 10)], rng.randint(1, 18))
    hand_size = _between(rng, 2, 5)
    fewest = hand_size * players + (hand_size - 1) * (players == 2)
    deck = rng.choices(values, k=_between(rng, fewest, rng.choice([60, 60, 10_000])))
    totals = [_between(rng, -12, 16) for _ in range(players + (players == 2))]
    own = {"hand_size": hand_size, "start_totals": totals}
    return {"num_players": players, "stages": _between(rng, 1, 10), "deck": deck, **own}


def _pod_racing(rng):
    length, letters = _between(rng, 10, 200), rng.sample(".AFSO", rng.randint(1, 5))
    track = "".join(rng.choice(letters) * rng.randint(1, 5) for _ in range(length))[:length]
    return {
        "track": rng.choice([track, track, track, "random", "grand_final"]),
        "garnets": [_between(rng, 0, 50) for _ in range(4)],
        "garnet_value": rng.choice([0, 1, rng.random()]),
    }


def _second_chance(rng):
    players, largest = rng.randint(1, 6), rng.choice([1, 3, 5, 8, 25])
    if rng.random() < 0.25:
        return {"num_players": players, "sheets": _between(rng, 1, 10)}
    shapes = [_shape(rng, rng.randint(1, largest)) for _ in range(_between(rng, 1, 100))]
    return {
        "num_players": players,
        "sheets": _between(rng, 1, 10),
        "deck": rng.choices(shapes, k=rng.choice([40, 100, rng.randint(2, 100)])),
        "starting_tiles": [
            _shape(rng, _between(rng, 1, 25)) for _ in range(_between(rng, players, 100))
        ],
    }


def _shape(rng, area):
    cells = [(rng.randrange(5), rng.randrange(5))]
    while len(cells) < area:
        (row, column), (down, right) = (
            rng.choice(cells),
            rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]),
        )
        if (cell := (row + down, column + right)) not in cells and set(cell) <= set(range(5)):
            cells.append(cell)
    return "/".join(
        "".join(".#"[(row, column) in cells] for column in range(5)) for row in range(5)
    )


def _first_to_reverse(rng):
    return {"turnarounds": [_between(rng, 1, 100) for _ in range(4)], "reroll": rng.random() < 0.7}


_OPTIONS = {
    "why_first": _why_first,
    "pod_racing": _pod_racing,
    "second_chance": _second_chance,
    "first_to_reverse": _first_to_reverse,
}
