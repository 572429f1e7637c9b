from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import pre_migrate

from campaign.project.checks import check_public_url
from campaign.project.snapshots import before_migrating


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        checks.register(check_public_url)
        pre_migrate.connect(before_migrating, sender=self)
