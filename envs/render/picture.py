"""A scene as a picture: a heading, and under it whatever the game draws."""

from runnerup.envs.core.display.canvas import Box
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import HEIGHT, INK, MUTED, WIDTH, Image
from runnerup.envs.render.canvas import PygameCanvas

_MARGIN = 16
_HEADING = 56


def picture(scene: Scene) -> Image:
    canvas = PygameCanvas()
    left, right, middle = _MARGIN + 4.0, WIDTH - _MARGIN - 4.0, _HEADING / 2 + 2
    left += canvas.text(scene.game.title, (left, middle), 22, bold=True) + 20
    right -= canvas.text(scene.viewpoint, (right, middle + 2), 12, MUTED, align="right") + 20
    colour = INK if scene.state.done else MUTED
    canvas.text(scene.status(), (left, middle + 1), 16, colour, room=right - left)
    body = Box(_MARGIN, _HEADING, WIDTH - 2 * _MARGIN, HEIGHT - _HEADING - _MARGIN)
    scene.display.draw(canvas, body, scene)
    return canvas.pixels()
