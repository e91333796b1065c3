import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        ('projects', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Dataset',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('synthetic', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('typed', models.JSONField(default=dict)),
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
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('method', models.CharField(choices=[('hypogenic', 'HypoGeniC')], max_length=30)),
                ('options', models.JSONField()),
                ('scores', models.JSONField(default=dict)),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='runs', to='generation.dataset')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='run', to='jobs.job')),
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
                ('request_key', models.CharField(max_length=64)),
                ('example', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='generation.example')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='generation.run')),
            ],
            options={
                'ordering': ['pk'],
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
    ]
