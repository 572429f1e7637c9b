from datetime import timedelta

from django.db import models
from django.utils import timezone

from battles.discord.webhooks import Webhook
from campaign.models import Campaign, Domain

# Well past the timeouts, so that only a server that was stopped leaves a sending unfinished.
LONGEST_SENDING = timedelta(minutes=2)


class DiscordChannel(models.Model):
    """Where the whole table reads posts, or the players of one domain."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="discord_channels")
    domain = models.ForeignKey(Domain, models.CASCADE, null=True, related_name="+")
    webhook_id = models.CharField(max_length=20)
    token = models.CharField(max_length=200)
    thread_id = models.CharField(max_length=20, blank=True)
    gone = models.BooleanField(default=False)  # Discord said so, and must not be asked again

    def __str__(self) -> str:
        return f"{self.domain}’s channel" if self.domain else "The whole table’s channel"

    @property
    def webhook(self) -> Webhook:
        return Webhook(self.webhook_id, self.token, self.thread_id)


class DiscordMessage(models.Model):
    channel = models.ForeignKey(DiscordChannel, models.CASCADE, related_name="messages")
    subject = models.CharField(max_length=40)  # which battle or recap
    message_id = models.CharField(max_length=20, blank=True)
    attempts = models.IntegerField(default=0)  # whoever raises it may send
    started = models.DateTimeField(null=True)  # while Discord's answer is awaited
    unsure = models.BooleanField(default=False)  # it may be in the channel, under an unknown id

    class Meta:
        constraints = [models.UniqueConstraint("channel", "subject", name="one_message_a_subject")]

    def __str__(self) -> str:
        return f"{self.subject} in {self.channel}"

    @property
    def on_its_way(self) -> bool:
        return self.started is not None and timezone.now() - self.started < LONGEST_SENDING
