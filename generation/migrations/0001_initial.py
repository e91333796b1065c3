import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        ('papers', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Bank',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('version', models.PositiveIntegerField(default=1)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('hypotheses', models.JSONField()),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('first', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='later', to='generation.bank')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='banks', to='projects.project')),
            ],
            options={
                'ordering': ['-pk'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Dataset',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('synthetic', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('typed', models.JSONField(default=dict)),
                ('busy_until', models.DateTimeField(null=True)),
                ('ready', models.BooleanField(default=False)),
                ('question', models.TextField(blank=True)),
                ('recipe', models.JSONField(default=dict)),
                ('columns', models.JSONField(default=list)),
                ('classes', models.JSONField(default=list)),
                ('report', models.JSONField(default=dict)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='datasets', to='projects.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='DataFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('content', models.FileField(max_length=200, upload_to='')),
                ('role', models.CharField(choices=[('pool', 'Divide at random'), ('train', 'Train only'), ('validation', 'Validation'), ('test', 'Test'), ('ood', 'Out of distribution')], default='pool', max_length=20)),
                ('sheet', models.CharField(blank=True, max_length=255)),
                ('keys_are_classes', models.BooleanField(default=False)),
                ('expected_columns', models.JSONField(default=list)),
                ('preview', models.JSONField()),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='generation.dataset')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Counterparts',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('pairs', models.JSONField()),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='counterparts', to='jobs.job')),
                ('dataset', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='generation.dataset')),
            ],
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='comparisons', to='generation.dataset')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='BankCheck',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=20)),
                ('rows', models.PositiveIntegerField()),
                ('seed', models.PositiveBigIntegerField()),
                ('result', models.JSONField(default=dict)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='checks', to='generation.bank')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='bank_check', to='jobs.job')),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='checks', to='generation.dataset')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='EditedSummary',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('question', models.TextField()),
                ('text', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='papers.paper')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Example',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('split', models.CharField(choices=[('train', 'Train'), ('validation', 'Validation'), ('test', 'Test'), ('ood', 'Out of distribution')], max_length=20)),
                ('label', models.TextField()),
                ('group', models.TextField(blank=True)),
                ('file', models.CharField(max_length=255)),
                ('row', models.PositiveIntegerField()),
                ('texts', models.JSONField()),
                ('dataset', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='examples', to='generation.dataset')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='PromptSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('version', models.PositiveIntegerField(default=1)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('sentences', models.JSONField()),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('first', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='later', to='generation.promptset')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='prompt_sets', to='projects.project')),
            ],
            options={
                'ordering': ['-pk'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('method', models.CharField(max_length=30)),
                ('options', models.JSONField()),
                ('scores', models.JSONField(default=dict)),
                ('comparison', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='generation.comparison')),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='runs', to='generation.dataset')),
                ('given', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='tests', to='generation.bank')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='run', to='jobs.job')),
                ('prompt_set', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='runs', to='generation.promptset')),
                ('tested', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='runs', to='generation.bank')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('first_step', models.PositiveIntegerField()),
                ('last_step', models.PositiveIntegerField()),
                ('hypotheses', models.JSONField()),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='generation.run')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Prediction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.TextField(null=True)),
                ('reasoning', models.TextField(blank=True)),
                ('request_key', models.CharField(blank=True, max_length=64)),
                ('example', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='generation.example')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='generation.run')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.AddField(
            model_name='bank',
            name='shaped_by',
            field=models.ManyToManyField(related_name='+', to='generation.run'),
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.TextField()),
                ('summary', models.TextField(blank=True)),
                ('edited', models.BooleanField(default=False)),
                ('parts', models.PositiveIntegerField(default=0)),
                ('unanswered_parts', models.PositiveIntegerField(default=0)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='papers.paper')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='generation.run')),
            ],
            options={
                'ordering': ['paper_id'],
            },
        ),
        migrations.CreateModel(
            name='Step',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('title', models.CharField(max_length=200)),
                ('update', models.PositiveIntegerField(null=True)),
                ('notes', models.JSONField()),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='steps', to='generation.run')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.AddIndex(
            model_name='example',
            index=models.Index(fields=['dataset', 'split'], name='generation__dataset_6718b9_idx'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('run', 'number'), name='each_round_once'),
        ),
        migrations.AddConstraint(
            model_name='prediction',
            constraint=models.UniqueConstraint(fields=('run', 'example'), name='one_prediction'),
        ),
        migrations.AddConstraint(
            model_name='step',
            constraint=models.UniqueConstraint(fields=('run', 'position'), name='each_step_once'),
        ),
    ]
