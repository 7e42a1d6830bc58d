"""Pictures on the screen, at a pace that a person can follow."""

import time

import pygame

from runnerup.envs.core.display.style import HEIGHT, WIDTH, Image


def has_screen() -> bool:
    """Without one, pygame would open a window that nobody can see, or close."""
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in ("offscreen", "dummy")


class Window:
    """Opens at the first picture. It holds nothing of pygame's, so it can be copied and pickled."""

    def __init__(self, title: str) -> None:
        self.dismissed = False
        self._title = title
        self._is_open = False
        self._shown_at = 0.0

    def show(self, image: Image, after_seconds: float = 0) -> None:
        """Replace the last picture once it has been up that long, unless the user closed it."""
        self.linger(after_seconds)
        if self.dismissed:
            return
        pygame.display.init()
        screen = pygame.display.get_surface()
        if screen is None or screen.get_size() != (WIDTH, HEIGHT):
            screen = pygame.display.set_mode((WIDTH, HEIGHT))
        pygame.display.set_caption(self._title)
        screen.blit(pygame.image.frombuffer(image.tobytes(), (WIDTH, HEIGHT), "RGB"), (0, 0))
        pygame.display.flip()
        self._is_open, self._shown_at = True, time.monotonic()

    def linger(self, seconds: float) -> None:
        while self._is_open and pygame.display.get_init():
            if any(event.type == pygame.QUIT for event in pygame.event.get()):
                self.dismissed = True
                self.close()
            left = seconds - max(time.monotonic() - self._shown_at, 0)
            if left <= 0:
                return
            time.sleep(min(left, 0.02))

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            pygame.display.quit()
