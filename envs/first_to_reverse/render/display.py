"""How the game is shown."""

from runnerup.envs.core.display.parts import Display
from runnerup.envs.first_to_reverse.render import picture, story, text

DISPLAY = Display(
    status=story.status,
    outcome=story.outcome,
    events=story.events,
    board=text.board,
    rules=text.rules,
    details=text.details,
    how_to_play=text.HOW_TO_PLAY,
    draw=picture.draw,
    picker=text.picker,
)
