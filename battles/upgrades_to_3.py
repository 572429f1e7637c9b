"""From version 2's battles to version 3's, on plain rows."""

from campaign.groups import grouped
from campaign.upgrades import Rows, by_id


def key_captives(file: Rows) -> None:
    """Version 2 made a band for each unit that lost captives, in the order of the aftermath."""
    bands, entries = by_id(file["captives"]), grouped(file["entries"], lambda row: row["posting"])
    postings = sorted(file["postings"], key=lambda row: row["id"])
    last = {row["battle"]: row["id"] for row in postings if row["kind"] == "battle"}
    for band in bands.values():
        band["key"] = ""
    for battle in file["battles"]:
        if battle["aftermath"] and battle["slug"] in last:
            losses = battle["aftermath"]["losses"]
            keys = [key for key, loss in losses.items() if loss.get("captured")]
            taken = {row["captives"] for row in entries.get(last[battle["slug"]], ())} - {None}
            for key, pk in zip(keys, sorted(taken), strict=False):
                bands[pk]["key"] = key
