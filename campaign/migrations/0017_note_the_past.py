import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0016_key_captives"),
    ]

    operations = [
        migrations.AddField(
            model_name="amendment",
            name="in_army",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.army",
            ),
        ),
        migrations.AddField(
            model_name="amendment",
            name="in_domain",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.domain",
            ),
        ),
        migrations.AddField(
            model_name="amendment",
            name="unit_name",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="amendment",
            name="unit_type",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.unittype",
            ),
        ),
        migrations.AddField(
            model_name="appointment",
            name="domain",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.domain",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="giver",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.domain",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="taker",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.domain",
            ),
        ),
        migrations.AddField(
            model_name="retyping",
            name="army",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaign.army",
            ),
        ),
        migrations.AddField(
            model_name="retyping",
            name="name",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(fields=["campaign", "day"], name="postings_by_day"),
        ),
        migrations.AddIndex(
            model_name="posting",
            index=models.Index(
                condition=models.Q(("stands", False)), fields=["campaign"], name="postings_undone"
            ),
        ),
    ]
