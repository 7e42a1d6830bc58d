"""How a game says what to show, and its plain text. `envs/render` puts that on a screen."""

__all__: list[str] = []
