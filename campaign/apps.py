from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core import checks
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, pre_migrate

from campaign.project.checks import check_public_url
from campaign.project.logins import note_login
from campaign.project.releases import refuse_newer_database
from campaign.project.upgrading import after_migrating, before_migrating


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        # The models cannot be imported until now.
        from campaign.models.lookups import register_lookups, teach_sqlite

        register_lookups()
        connection_created.connect(teach_sqlite)
        checks.register(check_public_url, checks.Tags.urls)
        pre_migrate.connect(refuse_newer_database, sender=self)
        pre_migrate.connect(before_migrating, sender=self)
        post_migrate.connect(after_migrating, sender=self)
        user_logged_in.connect(note_login)
