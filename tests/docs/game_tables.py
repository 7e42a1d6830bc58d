"""The generated parts of a game's page."""

import itertools
import json
import textwrap

import runnerup
from tests.docs.pages import fenced, table
from tests.support import EXAMPLES, walk


def layout_table(layout):
    return table(
        ["field", "shape", "axes", "range", "scale", "meaning"],
        [
            [
                f"`{name}`",
                " x ".join(map(str, field.shape)),
                ", ".join(field.axes),
                f"{field.low} to {field.high}",
                field.scale,
                field.meaning,
            ]
            for name, field in layout.items()
        ],
    )


def bytes_in_a_batch(game):
    batch = game.new_batch(1, seed=0)
    arrays = [batch._tables, batch._masks, batch.to_act, batch.observations, batch.final._rows]
    arrays.append(batch._packed_masks)
    return sum(array.nbytes for array in arrays)


def sizes_table(game):
    variants = [runnerup.make_game(game.name, num_players=count) for count in game.player_counts]
    return table(
        ["players", "actions", "observation", "global state", "bytes a batch row"],
        [
            [
                each.num_players,
                each.num_actions,
                each.observation_size,
                each.state_layout.size,
                bytes_in_a_batch(each),
            ]
            for each in variants
        ],
    )


def position_block(game):
    """From the middle of a random game, with the fewest players."""
    small = runnerup.make_game(game.name, num_players=game.player_counts[0])
    states = list(walk(small, seed=0))
    entries = states[len(states) * 3 // 5].position().items()
    # Lines may break between the entries of a list, but not inside a move's name.
    lines = [json.dumps({key: value}, separators=(",\0", ": "))[1:-1] for key, value in entries]
    return fenced("json", "{\n" + ",\n".join(map(wrapped, lines)) + "\n}")


def wrapped(line):
    words = line.replace(" ", "\1").replace("\0", " ")
    options = {"initial_indent": "  ", "subsequent_indent": "    ", "break_on_hyphens": False}
    return textwrap.fill(words, 100, **options).replace("\1", " ")


def parts_of(name):
    game = runnerup.make_game(name)
    return {
        "sizes": sizes_table(game),
        "observation": layout_table(game.observation_layout),
    } | ({} if name == "pod_racing" else {"position": position_block(game)})  # Too long to show.


def kuhn_in_parts():
    source = (EXAMPLES / "kuhn" / "kuhn.py").read_text("utf-8")
    cuts = [*map(source.index, ["from itertools", "@kit.kernel", "class Kuhn"]), len(source)]
    parts = (fenced("python", source[start:end].strip()) for start, end in itertools.pairwise(cuts))
    return dict(zip(["state", "rules", "game"], parts, strict=True))
