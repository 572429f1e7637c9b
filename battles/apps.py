from django.apps import AppConfig


class BattlesConfig(AppConfig):
    name = "battles"

    def ready(self) -> None:
        from battles.play.dependents import resting_on
        from battles.sample.building import add_sample
        from campaign.ledger.reversing import FINDERS
        from campaign.views.accounts import sample_wanted

        sample_wanted.connect(add_sample)
        FINDERS.append(resting_on)
