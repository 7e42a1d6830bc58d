"""Our games pass what any game must. The other files here add what needs their own facts."""

from runnerup.testing import check_game


def test_it_passes(game):
    check_game(game, games=128 if game.num_players <= 4 else 48)  # Each seat's text is slow.
