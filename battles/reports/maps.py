"""A battle's map or a night's, as one of a post's pictures."""

from battles.visible.report_parts import Picture
from campaign.display.scene_drawing import drawn, in_words
from campaign.display.scenes import Scene

MAP = "map"


def map_picture(scene: Scene | None, title: str = "") -> Picture | None:
    return Picture(MAP, title, drawn(scene), in_words(scene), scene.backdrop) if scene else None
