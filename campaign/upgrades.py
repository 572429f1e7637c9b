"""An upgrade works on plain rows, so that a database and a campaign file get the very same one."""

from collections.abc import Iterator, Mapping
from typing import Any

Row = dict[str, Any]
Rows = dict[str, list[Row]]  # one campaign's, by table, as the campaign file has them


def by_id(rows: list[Row]) -> dict[int, Row]:
    return {row["id"]: row for row in rows}


def each_campaign(apps: Any, tables: Mapping[str, str]) -> Iterator[Rows]:
    """For a migration. `tables` gives each table's model."""
    for pk in list(apps.get_model("campaign.campaign").objects.values_list("pk", flat=True)):
        rows = {}
        for name, label in tables.items():
            model = apps.get_model(label)
            columns = [field.name for field in model._meta.concrete_fields]
            owner = next(name for name in ("campaign", "posting", "battle") if name in columns)
            path = owner if owner == "campaign" else f"{owner}__campaign"
            rows[name] = list(model.objects.filter(**{path: pk}).order_by("pk").values(*columns))
        yield rows


def save_rows(model: Any, rows: list[Row], *columns: str) -> None:
    names = {model._meta.get_field(column).attname: column for column in columns}
    changed = [model(pk=row["id"], **{a: row[c] for a, c in names.items()}) for row in rows]
    model.objects.bulk_update(changed, columns, batch_size=100)


def stamp_records(file: Rows) -> None:
    """Version 1 noted no type or domain, so the present ones must do."""
    units, armies, characters = (by_id(file[name]) for name in ("units", "armies", "characters"))
    for entry in file["entries"]:
        unit = units.get(entry["unit"])
        entry["type"] = unit and unit["type"]
        entry["domain"] = unit and armies[unit["army"]]["domain"]
    for fate in file["fates"]:
        fate["army"] = characters[fate["character"]]["army"]
        fate["domain"] = fate["army"] and armies[fate["army"]]["domain"]


def find_commanders(file: Rows) -> None:
    """Version 1 had a commander's name. Each becomes the character so named, or else a new one."""
    characters = file["characters"]
    last_id = max((each["id"] for each in characters), default=0)
    for army in file["armies"]:
        name = army["commander"].strip()
        named = [each for each in characters if each["name"].casefold() == name.casefold()]
        named.sort(
            key=lambda each: (not each["hidden"], each["archived"], each["army"] != army["id"])
        )
        if name and not named:
            last_id += 1
            named = [
                {"id": last_id, "name": name, "army": army["id"], "archived": False}
                | _NEW_CHARACTER
            ]
            characters += named
        army["commander"] = named[0]["id"] if name else None


_NEW_CHARACTER = {
    "hidden": False,
    "description": "",
    "note": "",
    "player": False,
    "dodge": 10,
    "status": "free",
    "captor": None,
}


def trace_moves(file: Rows) -> None:
    """Version 1 moved one unit in a posting: the first entry left, and the other arrived."""
    postings, first = by_id(file["postings"]), dict[int, int]()
    for entry in sorted(file["entries"], key=lambda row: row["id"]):
        posting = postings[entry["posting"]]
        move = postings.get(posting["reverses"], posting)
        entry["source"] = None
        if move["kind"] in ("split", "merge", "transfer") and entry["unit"]:
            source = first.setdefault(move["id"], entry["unit"])
            entry["source"] = None if source == entry["unit"] else source
