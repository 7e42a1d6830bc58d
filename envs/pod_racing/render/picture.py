"""Pod Racing as a picture: the road and its key, over a panel for each player."""

from runnerup.envs.core.display.canvas import Box, Canvas
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import INK, MUTED
from runnerup.envs.core.display.wording import counted, ordinal
from runnerup.envs.pod_racing.render import story
from runnerup.envs.pod_racing.render.road import draw_pattern, draw_road, draw_ship
from runnerup.envs.pod_racing.table import HAND_SIZE, OPEN, SEATS, SHIPS, Table
from runnerup.envs.render import pieces


def draw(canvas: Canvas, body: Box, scene: Scene) -> None:
    upper, lower = body.cut_off_bottom(164)
    road, key = pieces.panel(canvas, upper).cut_off_bottom(18, gap=12)
    draw_road(canvas, road._replace(top=road.top - 4, height=road.height + 4), scene)
    _draw_key(canvas, key)
    for seat, box in enumerate(lower.split(SEATS)):
        inside = pieces.seat_panel(canvas, box, scene, seat)
        canvas.text(_standing(scene, seat), (inside.left, inside.top + 6), 12, MUTED)
        rows = inside.cut_off_bottom(inside.height - 22)[1].split(1, SHIPS, gap=8)
        for racer, row in zip(story.racers_of(seat), rows, strict=True):
            _draw_racer(canvas, row, scene, racer)


def _draw_key(canvas: Canvas, row: Box) -> None:
    left, middle = row.left, row.centre[1]
    for terrain, name in enumerate(story.TERRAIN_NAMES):
        if terrain != OPEN:
            swatch = row._replace(left=left, width=row.height)
            canvas.box(swatch, story.TERRAIN_COLOURS[terrain], radius=3)
            draw_pattern(canvas, swatch, terrain)
            left += 46 + canvas.text(name, (left + 24, middle), 11, MUTED)
    canvas.box(Box(left, middle - 1, 18, 2.5), INK)
    canvas.text("pack", (left + 24, middle), 11, MUTED)
    note = "darts are Burstships (B), discs Controlships (C); the upper lane is ahead"
    canvas.text(note, (row.right, middle), 11, MUTED, align="right")


def _standing(scene: Scene, seat: int) -> str:
    result = scene.state.result()
    garnets = counted(result["garnets"][seat], "garnet")
    fates = {result["token"]: ", Token of Life", result["candidate"]: ", up for elimination"}
    return garnets + fates.get(seat, "")


def _draw_racer(canvas: Canvas, row: Box, scene: Scene, racer: int) -> None:
    table: Table = scene.table
    draw_ship(canvas, (row.left + 12, row.centre[1]), 10, racer)
    if story.is_racing(table):
        headline = f"{ordinal(story.place_of(table, racer))}, on {table.spaces[racer]}"
        card = table.last_cards[racer]
        detail = f"played {card}" if card else f"bid {table.bids[racer]}"
        detail += ", got a 2" * int(table.last_low_energy[racer])
        cards = row._replace(left=row.right - 75, width=75).inset(1)
        pieces.hand(canvas, cards, story.hand_of(scene, racer), HAND_SIZE)
    elif scene.shows_secrets_of(racer // SHIPS):
        headline, detail = story.sealed_bid(table, racer), story.wish_list(table, racer)
        detail = detail and f"spots {detail}"
    else:
        headline, detail = "sealed", ""
    left, room = row.left + 31, row.width - 31 - 78 * story.is_racing(table)
    canvas.text(headline, (left, row.at(0, 0.3 if detail else 0.5)[1]), 13, bold=True, room=room)
    canvas.text(detail, (left, row.at(0, 0.74)[1]), 11, MUTED, room=room)
