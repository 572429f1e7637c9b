"""From version 2's battles to version 3's, on plain rows."""

from typing import NamedTuple

from campaign.groups import grouped
from campaign.upgrades import Row, Rows, by_id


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


def state_who_knows(file: Rows) -> None:
    """Version 2 hid places with their holders, and those who fought with their later owners.

    Whatever was hidden so stays hidden: a place by its own setting, and the rest by an override.
    """
    kinds = {"unit": "units", "character": "characters", "army": "armies", "domain": "domains"}
    rosters = {kind: by_id(file[table]) for kind, table in (kinds | {"place": "places"}).items()}
    ties, steps = (grouped(file[t], lambda row: row["battle"]) for t in ("participants", "steps"))
    was = {pk: place["hidden"] for pk, place in rosters["place"].items()}
    for place in file["places"]:
        if place["domain"] and rosters["domain"][place["domain"]]["hidden"]:
            place["hidden"] = True
    for battle in file["battles"]:
        own = ties.get(battle["id"], ())
        rows = {t["key"]: (k, rosters[k][t[k]]) for t in own for k in kinds if t[k]}
        if battle["site"]:
            rows["site"] = "place", rosters["place"][battle["site"]]
        served = _served(battle, steps.get(battle["id"], []))
        before = _HiddenBefore(battle["overrides"], rows, served, rosters, was)
        overrides = battle["overrides"] = dict(battle["overrides"])
        secret = {key for key, (_, row) in rows.items() if row["hidden"]}
        secret |= {tie["key"] for tie in own if _note_home(tie, served, rosters)}
        # Owners first, so that what they take along needs no override of its own.
        for key in sorted(rows, key=lambda key: rows[key][0] not in ("domain", "army")):
            if before.hides(key) != _hidden_now(key, overrides, secret, served):
                overrides[key] = before.hides(key)


def _served(battle: Row, steps: list[Row]) -> dict[str, str]:
    events = (event for step in steps if not step["struck"] for event in step["events"])
    served: dict[str, str] = {}
    for force in (*battle["setup"]["sides"], *(e for e in events if e["event"] == "joined")):
        served |= {army["key"]: army["domain"]["key"] for army in force.get("armies", ())}
        for each in (*force.get("units", ()), *force.get("characters", ())):
            served |= {each["key"]: each["army"]} if each.get("army") else {}
    return served


def _note_home(tie: Row, served: Row, rosters: dict[str, dict[int, Row]]) -> bool:
    """Whom it belongs to now must do, where the battle does not say. True if they are hidden."""
    kind = next((k for k in ("unit", "character") if tie[k]), None)
    army = rosters["army"].get(rosters[kind][tie[kind]]["army"] if kind else tie["army"])
    if tie["key"] in served or not army:
        tie |= {"home_army": None, "home_domain": None}
        return False
    tie |= {"home_army": army["id"] if kind else None, "home_domain": army["domain"]}
    return bool(army["hidden"] or rosters["domain"][army["domain"]]["hidden"])


def _hidden_now(key: str, overrides: Row, secret: set[str], served: Row) -> bool:
    if key in overrides:
        return bool(overrides[key])
    return key in secret or (key in served and _hidden_now(served[key], overrides, secret, served))


class _HiddenBefore(NamedTuple):
    overrides: Row
    rows: dict[str, tuple[str, Row]]  # by key, each kind and row
    served: dict[str, str]
    rosters: dict[str, dict[int, Row]]
    places: dict[int, bool]  # whether each was hidden in its own right

    def hides(self, key: str) -> bool:
        if key in self.overrides:
            return bool(self.overrides[key])
        if key in self.served and self.hides(self.served[key]):
            return True
        return key in self.rows and self._by_the_roster(*self.rows[key])

    def _by_the_roster(self, kind: str, row: Row) -> bool:
        if self.places[row["id"]] if kind == "place" else row["hidden"]:
            return True
        owner = "army" if kind in ("unit", "character") else "domain"
        if not row.get(owner):
            return False
        its = owner, self.rosters[owner][row[owner]]
        # An owner that was in the battle too counted as the battle had it.
        key = next((k for k, each in self.rows.items() if each == its and k[:5] != "side-"), None)
        return self.hides(key) if key else self._by_the_roster(*its)


def link_sightings(file: Rows) -> None:
    """To the army and the goal whose names Sighted wrote in them, as far as the words tell."""
    armies = {army["name"]: army for army in file["armies"]}
    places = {place["name"].casefold(): place["id"] for place in file["places"]}
    for sighting in file["sightings"]:
        who, _, goal = sighting["words"].partition(", on the road to ")
        army = armies.get(who, {})
        sighting |= {"army": army.get("id"), "owner": army.get("domain")}
        sighting["goal"] = places.get(goal.casefold())
