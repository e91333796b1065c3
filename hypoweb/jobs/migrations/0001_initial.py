import django.db.models.deletion
import hypoweb.jobs.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=50)),
                ('title', models.CharField(max_length=300)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('status', models.CharField(choices=[('queued', 'Waiting'), ('running', 'Running'), ('finished', 'Finished'), ('failed', 'Stopped'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=20)),
                ('error', models.TextField(blank=True)),
                ('cancel_requested', models.BooleanField(default=False)),
                ('superseded', models.BooleanField(default=False)),
                ('lease_holder', models.UUIDField(null=True)),
                ('lease_expires_at', models.DateTimeField(default=hypoweb.jobs.models.new_lease)),
                ('lapses', models.PositiveSmallIntegerField(default=0)),
                ('stage', models.CharField(blank=True, max_length=300)),
                ('progress', models.FloatField(default=0)),
                ('expected_seconds', models.FloatField(null=True)),
                ('paced_at', models.DateTimeField(null=True)),
                ('paced_from', models.FloatField(default=0)),
                ('worked_seconds', models.FloatField(default=0)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='projects.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='LogLine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('text', models.TextField()),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='log', to='jobs.job')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
    ]
