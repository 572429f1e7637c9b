"""How often a player's link may write. Each process counts for itself."""

from time import time
from typing import NamedTuple

from django.core.cache import cache


class Rate(NamedTuple):
    name: str
    most: int  # requests from one link
    within: int  # seconds

    def exceeded_by(self, token: str) -> bool:
        key = f"{self.name}:{token}:{time() // self.within}"
        cache.add(key, 0, 2 * self.within)
        return cache.incr(key) > self.most
