"""From version 1's battles to version 2's. Migrations call this, so it must stay as it is."""

from collections import defaultdict
from collections.abc import Iterator

from campaign.upgrades import Row, Rows, by_id

_TABLES = {"unit": "units", "army": "armies", "domain": "domains", "character": "characters"}


def derive_hidden(file: Rows) -> None:
    """Version 1 copied "hidden" from the rosters. What they do not hide becomes an override."""
    rosters = {kind: by_id(file[table]) for kind, table in _TABLES.items()}
    holdings, ties = by_id(file["holdings"]), _grouped(file["participants"], "battle")
    steps, postings = _grouped(file["steps"], "battle"), _grouped(file["postings"], "battle")
    fates, entries = _grouped(file["fates"], "posting"), _grouped(file["entries"], "posting")
    last_id = max((row["id"] for row in file["participants"]), default=0)
    for battle in file["battles"]:
        sides, own = _sides(battle, steps[battle["id"]]), {t["key"]: t for t in ties[battle["id"]]}
        typed = [c for side in sides for c in side["characters"] if c["key"] not in own]
        for posting in reversed(postings[battle["slug"]]):
            joined = [
                rosters["character"][f["character"]] for f in fates[posting["id"]] if not f["was"]
            ]
            saved = [rosters["unit"][e["unit"]] for e in entries[posting["id"]] if e["unit"]]
            found = [*_captives(battle, typed, joined), *_survivors(battle, sides, posting, saved)]
            for key, kind, pk in found:
                if key not in own:
                    last_id += 1
                    own[key] = {"id": last_id, "battle": battle["id"], "key": key}
                    own[key] |= dict.fromkeys(_TABLES) | {kind: pk}
                    file["participants"].append(own[key])
        copied = {
            key
            for key, tie in own.items()
            for kind in _TABLES
            if tie[kind] and rosters[kind][tie[kind]]["hidden"]
        }
        battle["overrides"] = {key: True for key in battle.pop("hidden") if key not in copied}
        battle["holding_name"] = _holding_name(battle, holdings.get(battle["holding"]))


def _grouped(rows: list[Row], column: str) -> dict[object, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def _sides(battle: Row, steps: list[Row]) -> list[Row]:
    sides = [
        {name: list(s[name]) for name in ("units", "characters")} for s in battle["setup"]["sides"]
    ]
    for event in (event for step in steps if not step["struck"] for event in step["events"]):
        if event["event"] == "joined":
            for name, arrivals in sides[event["side"]].items():
                arrivals += event[name]
    return sides


def _captives(battle: Row, typed: list[Row], joined: list[Row]) -> Iterator[tuple[str, str, int]]:
    """Typed characters who joined the roster when captured: in order, or failing that by name."""
    fates = battle["aftermath"]["fates"] if battle["aftermath"] else {}
    captured = [each for each in typed if fates.get(each["key"]) == "captured"]
    if len(captured) == len(joined):
        yield from (
            (c["key"], "character", row["id"]) for c, row in zip(captured, joined, strict=True)
        )
    yield from (
        (c["key"], "character", row["id"])
        for c in typed
        for row in joined
        if c["name"] == row["name"]
    )


def _survivors(
    battle: Row, sides: list[Row], posting: Row, saved: list[Row]
) -> Iterator[tuple[str, str, int]]:
    if posting["kind"] != "muster" or not saved:
        return
    side = int(posting["key"][-1])
    yield f"side-{side}", "army", saved[0]["army"]
    losses = battle["aftermath"]["losses"] if battle["aftermath"] else {}
    alive = [
        unit
        for unit in sides[side]["units"]
        if not unit["army"]
        and (loss := losses.get(unit["key"]))
        and unit["heads"] + loss["wounded"] > loss["lost"] + loss["captured"]
    ]
    if len(alive) == len(saved):
        yield from (
            (unit["key"], "unit", row["id"]) for unit, row in zip(alive, saved, strict=True)
        )


def _holding_name(battle: Row, holding: Row | None) -> str:
    """A holding gave its name to both the place and a multiplier, and may have another by now."""
    names = [each["name"] for side in battle["setup"]["sides"] for each in side["modifiers"]]
    if holding is None:
        return ""
    if holding["name"] in names or "Defences" in names or not battle["place"]:
        return str(holding["name"])
    return str(battle["place"])
