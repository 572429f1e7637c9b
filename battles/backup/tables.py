"""Which model each table of the campaign file holds."""

from typing import Any, NamedTuple

from django.db.models import QuerySet

from battles import models as battles
from battles.backup import format
from battles.values import storage
from campaign import models

# Columns that hold JSON of their own, with what checks it.
DOCUMENTS: dict[str, Any] = {
    "setup": storage.read_setup,
    "events": storage.read_events,
    "aftermath": storage.read_aftermath,
}
# Columns that hold the ids of places inside them.
COURSES = ("course", "was_course")


class Table(NamedTuple):
    name: str
    model: Any
    row: type[format.FileRow]
    path: str = "campaign"  # from a row to its campaign

    @property
    def noun(self) -> str:
        return self.name.replace("_", " ")

    def rows_of(self, campaign: models.Campaign) -> QuerySet:
        rows: QuerySet = self.model.objects.filter(**{self.path: campaign})
        return rows.order_by("pk")

    def references(self) -> dict[str, Any]:
        """Columns that hold an id, with the model that each refers to."""
        columns = (self.model._meta.get_field(name) for name in self.row.__struct_fields__)
        return {column.name: column.related_model for column in columns if column.is_relation}


# Restored in this order, so a reference to the same table or a later one must allow null.
TABLES = (
    Table("columns", models.Column, format.Column),
    Table("unit_types", models.UnitType, format.UnitType),
    Table("domains", models.Domain, format.Domain),
    Table("places", models.Place, format.Place),
    Table("armies", models.Army, format.Army),
    Table("units", models.Unit, format.Unit),
    Table("characters", models.Character, format.Character),
    Table("sessions", models.GameSession, format.GameSession),
    Table("postings", models.Posting, format.Posting),
    Table("captives", models.Captives, format.Captives),
    Table("entries", models.Entry, format.Entry, "posting__campaign"),
    Table("fates", models.Fate, format.Fate, "posting__campaign"),
    Table("handovers", models.Handover, format.Handover, "posting__campaign"),
    Table("retypings", models.Retyping, format.Retyping, "posting__campaign"),
    Table("defections", models.Defection, format.Defection, "posting__campaign"),
    Table("archivals", models.Archival, format.Archival, "posting__campaign"),
    Table("amendments", models.Amendment, format.Amendment, "posting__campaign"),
    Table("appointments", models.Appointment, format.Appointment, "posting__campaign"),
    Table("assignments", models.Assignment, format.Assignment, "posting__campaign"),
    Table("mergers", models.Merger, format.Merger, "posting__campaign"),
    Table("reliances", models.Reliance, format.Reliance, "posting__campaign"),
    Table("alliances", models.Alliance, format.Alliance),
    Table("pacts", models.Pact, format.Pact, "posting__campaign"),
    Table("roads", models.Road, format.Road),
    Table("moves", models.Move, format.Move, "posting__campaign"),
    Table("payments", models.Payment, format.Payment, "posting__campaign"),
    Table("passages", models.Passage, format.Passage, "posting__campaign"),
    Table("notices", models.Notice, format.Notice, "posting__campaign"),
    Table("reminders", models.Reminder, format.Reminder),
    Table("reminder_ticks", models.ReminderTick, format.ReminderTick, "posting__campaign"),
    Table("pictures", models.Picture, format.Picture),
    Table("battles", battles.Battle, format.Battle),
    Table("steps", battles.Step, format.Step, "battle__campaign"),
    Table("participants", battles.Participant, format.Participant, "battle__campaign"),
    Table("photos", battles.Photo, format.Photo, "battle__campaign"),
    Table("messages", models.Message, format.Message),
    Table("waypoints", models.Waypoint, format.Waypoint, "message__campaign"),
    Table("sightings", battles.Sighting, format.Sighting),
)
