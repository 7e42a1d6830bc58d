"""The docs' speeds, from the one measurement in `docs/speed.json`."""

import json

import runnerup
from runnerup.benchmarks.speed.peers import GOOFSPIEL, OPENSPIEL, PETTINGZOO, PGX
from tests.docs.pages import ROOT, table

MEASURED = json.loads((ROOT / "docs" / "speed.json").read_text("utf-8"))
GAMES = {name: runnerup.make_game(name) for name in runnerup.games()}
BATCH, LARGE_BATCH = "batch of 1,024", "batch of 10,240"
BRINGS = {
    "why_first": "hidden hands, simultaneous moves, second place wins",
    "pod_racing": "sealed bids, two racers a player, tracks never seen",
    "second_chance": "1,297 spatial actions, seats that drop out",
    "first_to_reverse": "dice, turn by turn, solved exactly",
}


def row_of(*name):
    return next(row for row in MEASURED["rates"] if row["name"].startswith(", ".join(name)))


def rounded(rate):
    return f"{rate / 1e6:.1f} million" if rate >= 1e6 else f"{float(f'{rate:.2g}'):,.0f}"


def rate(*name):
    return rounded(row_of(*name)["decisions_per_second"])


def games():
    rows = [
        [
            f"[{game.title}](docs/games/{name}.md)",
            " to ".join(map(str, sorted({game.player_counts[0], game.player_counts[-1]}))),
            BRINGS[name],
            rate(name, BATCH),
            f"{row_of(name, BATCH)['times_peers'][PGX]:.1f}",
        ]
        for name, game in GAMES.items()
    ]
    speeds = ["decisions a second", "times Pgx's Leduc"]
    return table(["game", "players", "what it brings", *speeds], rows)


def comparison():
    leduc = [f"{rate(peer)} in Leduc" for peer in (PETTINGZOO, OPENSPIEL, PGX)]
    return table(
        ["", "Runner-Up", "PettingZoo Classic", "OpenSpiel", "Pgx", "PyTAG"],
        [
            ["games", "4 tabletop", "9 classic", "126, of all kinds", "20 classic", "tabletop"],
            ["written in", "Python and Numba", "Python", "C++ and Python", "JAX", "Java"],
            ["native batches", "on the CPU", "no", "no", "on the CPU, GPU or TPU", "no"],
            ["determinizations", "in every game", "no", "in some games", "no", "not checked"],
            [
                "decisions a second on one core",
                f"{rate('why_first', BATCH)} in Why First?",
                *leduc,
                "not measured",
            ],
        ],
    )


def sizes(row):
    return [
        rounded(row["decisions_per_second"]),
        f"{row['observation_bytes']:,}",
        f"{row['share_of_limit']:.2%}",
    ]


def rates():
    headers = ["decisions a second", "observation, bytes", "of write bandwidth"]
    peers = [row_of(peer) for peer in (PGX, OPENSPIEL, GOOFSPIEL, PETTINGZOO)]
    batches, others = [], []
    for name, game in GAMES.items():
        row, large, aec = (row_of(name, way) for way in (BATCH, LARGE_BATCH, "AEC"))
        times = [f"{row['times_peers'][peer]:.2f}" for peer in (PGX, OPENSPIEL, GOOFSPIEL)]
        batches.append([game.title, *sizes(row), *times])
        kept = large["times_peers"][PGX] / row["times_peers"][PGX]
        times = f"{aec['times_peers'][PETTINGZOO]:.1f}"
        others.append(
            [game.title, rate(name, LARGE_BATCH), f"{kept:.0%}", rate(name, "AEC"), times]
        )
    against = [f"times {peer}" for peer in (PGX, OPENSPIEL, GOOFSPIEL)]
    ways = [f"a {LARGE_BATCH}", "of the rate at 1,024", "AEC", f"AEC, times {PETTINGZOO}"]
    return "\n".join(
        [
            table(["peer", *headers], [[row["name"], *sizes(row)] for row in peers]),
            table([f"a {BATCH}", *headers, *against], batches),
            table(["decisions a second", *ways], others),
        ]
    )


def footprints():
    rows = [
        [
            GAMES[row["name"]].title,
            *(f"{times:.2f}" for times in row["two_threads"].values()),
            f"{row['memory_growth']:.3f}",
            f"{row['start_up_ratio']:.1f}",
        ]
        for row in MEASURED["footprints"]
    ]
    threads = ["two threads against one, 1,024 rows each", "4,096 rows each"]
    start_up = "start-up, against `import numba, pettingzoo`"
    return table(["game", *threads, "memory growth", start_up], rows)


def training():
    rows = [
        [
            ", with ".join([GAMES[name].title, *(f"`{option}`" for option in variant)]),
            rounded(row["rate"]),
            f"{row['rate'] / row['stock']:.1f}",
            f"{row['environment_share']:.1%}",
        ]
        for row in MEASURED["training"]
        for name, *variant in [row["name"].split()]
    ]
    return table(["game", "training steps a second", "times stock", "environment's share"], rows)


def strength():
    default, rows = MEASURED["time_to_strength"][0], []
    for row in MEASURED["time_to_strength"]:
        seconds, times = f"{row['seconds']:.1f}", f"{row['seconds'] / default['seconds']:.1f}"
        if not row["reached"]:
            seconds, times = f"over {seconds}", f"over {times}"
        share = f"{row['win_share']:.3f}"
        rows.append([f"`{row['recipe']}`", seconds, f"{row['steps']:,}", share, times])
    headers = ["recipe", "CPU seconds", "steps", "win share", f"times `{default['recipe']}`"]
    return table(headers, rows)


def workers():
    (row,) = MEASURED["workers"]
    cells = [rounded(row["rate"]), f"{row['speed_up']:.2f}", f"{row['serial_share']:.0%}"]
    return table(["one worker's steps a second", "two against one", "serial share"], [cells])


def speed_page():
    return {part.__name__: part() for part in (rates, footprints, training, strength, workers)}
