import django.db.models.deletion
import studies.models.participants
import studies.models.studies
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
                ('withheld_for', models.TextField(blank=True)),
                ('recruiter_status', models.CharField(blank=True, max_length=40)),
                ('withdrawn_at', models.DateTimeField(null=True)),
                ('erased_at', models.DateTimeField(null=True)),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Bonus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cents', models.PositiveBigIntegerField()),
                ('currency', models.CharField(max_length=3)),
                ('state', models.CharField(choices=[('earned', 'Earned'), ('exported', 'Exported'), ('sending', 'Sending'), ('paid', 'Paid'), ('unknown', 'Unknown')], default='earned', max_length=20)),
                ('participant', models.OneToOneField(on_delete=django.db.models.deletion.RESTRICT, related_name='bonus', to='studies.participant')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Payout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('way', models.CharField(choices=[('list', 'List for Prolific'), ('other_list', 'List for other participants'), ('api', 'Payment through Prolific')], max_length=20)),
                ('stage', models.CharField(choices=[('listed', 'Exported'), ('quoted', 'Awaiting confirmation'), ('confirmed', 'Waiting to be sent'), ('sending', 'Sending'), ('unknown', 'Unknown'), ('paid', 'Paid'), ('void', 'Not paid')], max_length=20)),
                ('cents', models.PositiveBigIntegerField()),
                ('charge_cents', models.PositiveBigIntegerField(null=True)),
                ('currency', models.CharField(max_length=3)),
                ('prolific_id', models.CharField(blank=True, max_length=200)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('sent_at', models.DateTimeField(null=True)),
                ('bonuses', models.ManyToManyField(related_name='+', to='studies.bonus')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='LedgerLine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('earned', 'Earned'), ('exported', 'Exported'), ('sending', 'Sending'), ('paid', 'Paid'), ('unknown', 'Unknown')], max_length=20)),
                ('note', models.TextField(blank=True)),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('bonus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='studies.bonus')),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('payout', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='studies.payout')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.AddField(
            model_name='bonus',
            name='payout',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='held', to='studies.payout'),
        ),
        migrations.CreateModel(
            name='ProlificAccount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('encrypted_token', models.TextField()),
                ('prolific_project', models.CharField(max_length=40)),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='prolific_account', to='projects.project')),
            ],
        ),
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
                ('refills', models.PositiveIntegerField(default=0)),
                ('prolific_id', models.CharField(blank=True, max_length=200)),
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
        migrations.AddField(
            model_name='payout',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='payouts', to='studies.study'),
        ),
        migrations.AddField(
            model_name='participant',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='participants', to='studies.study'),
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
            name='Errand',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('draft', 'Creating the draft on Prolific'), ('places', 'Adding places on Prolific'), ('sync', 'Reading submissions from Prolific'), ('approve', 'Approving submissions'), ('quote', 'Pricing bonuses'), ('pay', 'Paying bonuses')], max_length=20)),
                ('confirmed', models.JSONField(default=list)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='errand', to='jobs.job')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='errands', to='studies.study')),
            ],
            options={
                'ordering': ['-pk'],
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
