import pytest

from tests.support import every_game

GAMES = every_game()


@pytest.fixture(params=GAMES)
def game(request):
    """Every game in the catalogue, with each of its option sets."""
    return GAMES[request.param]
