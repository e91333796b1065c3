from django.apps.registry import Apps
from django.db import migrations, models


def spare_those_that_refuse(apps: Apps, schema_editor: object) -> None:
    refusing = models.Q(send_temperature=False) | models.Q(preset="openrouter")
    apps.get_model("llm", "Endpoint").objects.filter(refusing).update(send_logprobs=False)


class Migration(migrations.Migration):

    dependencies = [
        ('llm', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='endpoint',
            name='send_logprobs',
            field=models.BooleanField(default=True, verbose_name='ask for probabilities'),
        ),
        migrations.RunPython(spare_those_that_refuse, migrations.RunPython.noop),
    ]
