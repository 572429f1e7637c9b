from django.apps import AppConfig, apps
from django.db.models.signals import post_save


class BattlesConfig(AppConfig):
    name = "battles"

    def ready(self) -> None:
        from battles.sample import add_sample
        from battles.secrecy.marks import hide_in_battles
        from campaign.views.accounts import sample_wanted

        sample_wanted.connect(add_sample)
        for model in ("Domain", "Army", "Unit", "Character"):
            post_save.connect(hide_in_battles, apps.get_model("campaign", model))
