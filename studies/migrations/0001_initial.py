import django.db.models.deletion
import studies.models.participants
import studies.models.studies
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
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(max_length=20)),
                ('token', models.CharField(default=studies.models.studies.new_token, max_length=40, unique=True)),
                ('revision', models.CharField(default=studies.models.studies.new_token, max_length=40)),
                ('seed', models.BigIntegerField(default=studies.models.studies.new_seed)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed')], default='draft', max_length=20)),
                ('places', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('launched_at', models.DateTimeField(null=True)),
                ('preregistration', models.TextField(blank=True)),
                ('written', models.JSONField()),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='projects.project')),
                ('related', models.ManyToManyField(blank=True, to='studies.study')),
            ],
            options={
                'ordering': ['-pk'],
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='Participant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pseudonym', models.CharField(default=studies.models.participants.new_pseudonym, max_length=20, unique=True)),
                ('token', models.CharField(default=studies.models.studies.new_token, max_length=40, unique=True)),
                ('mode', models.CharField(choices=[('live', 'Live'), ('preview', 'Preview'), ('test', 'Test')], default='live', max_length=10)),
                ('source', models.CharField(choices=[('prolific', 'Prolific'), ('other', 'Other'), ('open', 'Open')], default='open', max_length=10)),
                ('recruiter_id', models.CharField(blank=True, max_length=200)),
                ('submission_id', models.CharField(blank=True, max_length=200)),
                ('revision', models.CharField(blank=True, max_length=40)),
                ('progress', models.CharField(choices=[('consented', 'Consented'), ('working', 'Working'), ('finished', 'Finished'), ('screened_out', 'Screened out'), ('not_understood', 'Failed the comprehension check'), ('no_place', 'No place was left')], default='consented', max_length=20)),
                ('position', models.PositiveIntegerField(default=0)),
                ('opening_pages', models.PositiveIntegerField(default=0)),
                ('arm', models.PositiveSmallIntegerField(null=True)),
                ('plan', models.JSONField(default=list)),
                ('consented_at', models.DateTimeField()),
                ('deadline', models.DateTimeField()),
                ('answered_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('released_at', models.DateTimeField(null=True)),
                ('correct', models.PositiveIntegerField(default=0)),
                ('failed_checks', models.PositiveIntegerField(default=0)),
                ('fault', models.CharField(blank=True, choices=[('timed_out', 'Timed out'), ('too_fast', 'Too fast'), ('failed_checks', 'Failed attention checks')], max_length=20)),
                ('excluded_for', models.TextField(blank=True)),
                ('withdrawn_at', models.DateTimeField(null=True)),
                ('erased_at', models.DateTimeField(null=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='participants', to='studies.study')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('what', models.CharField(max_length=40)),
                ('detail', models.TextField(blank=True)),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='studies.study')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('page', models.CharField(choices=[('screening', 'Screening'), ('comprehension', 'Comprehension'), ('instructions', 'Instructions'), ('item', 'Item'), ('check', 'Check'), ('helpfulness', 'Helpfulness'), ('survey', 'Survey')], max_length=20)),
                ('number', models.PositiveIntegerField(null=True)),
                ('value', models.JSONField()),
                ('correct', models.BooleanField(null=True)),
                ('at', models.DateTimeField()),
                ('seconds', models.FloatField()),
                ('participant', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='studies.participant')),
            ],
            options={
                'ordering': ['participant_id', 'position'],
                'constraints': [models.UniqueConstraint(fields=('participant', 'position'), name='one_answer_a_page')],
            },
        ),
        migrations.AddIndex(
            model_name='participant',
            index=models.Index(fields=['recruiter_id'], name='studies_par_recruit_2da258_idx'),
        ),
        migrations.AddConstraint(
            model_name='participant',
            constraint=models.UniqueConstraint(condition=models.Q(('mode', 'live'), models.Q(('recruiter_id', ''), _negated=True)), fields=('study', 'source', 'recruiter_id'), name='each_person_once'),
        ),
    ]
