from django.apps import AppConfig


class BattlesConfig(AppConfig):
    name = "battles"

    def ready(self) -> None:
        from battles.play.dependents import resting_on
        from battles.publishing.encounters import offers_at
        from battles.sample.building import add_sample
        from battles.secrecy.tellings import follow_the_news
        from campaign.ledger.passages import FOLLOWERS
        from campaign.ledger.reversing import FINDERS
        from campaign.referees import sample_wanted
        from campaign.time.encounters import SCOUTS

        sample_wanted.connect(add_sample)
        FINDERS.append(resting_on)
        FOLLOWERS.append(follow_the_news)
        SCOUTS.append(offers_at)
