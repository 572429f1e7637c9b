from django.db import models

from campaign.models.campaigns import Campaign, new_token


class PictureManager(models.Manager["Picture"]):
    def get_queryset(self) -> models.QuerySet["Picture"]:
        return super().get_queryset().defer("content")


class Picture(models.Model):
    """Its bytes are fetched only when they are asked for."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures")
    role = models.CharField(max_length=20)  # "map", "players-map" or "photo"
    shared = models.BooleanField(default=False)
    key = models.CharField(max_length=40, default=new_token)  # new with each picture
    media_type = models.CharField(max_length=20)
    width = models.IntegerField()
    height = models.IntegerField()
    content = models.BinaryField()

    objects = PictureManager()

    def __str__(self) -> str:
        return f"The {self.role} of {self.campaign}"
