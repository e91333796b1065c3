import django.db.models.deletion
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
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('written', models.JSONField()),
                ('to_seal', models.BooleanField(default=False)),
                ('sealed', models.JSONField(default=list)),
                ('unsealed_at', models.DateTimeField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reviews', to='projects.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Table',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('name', models.CharField(max_length=255)),
                ('written', models.JSONField()),
                ('source', models.FileField(blank=True, max_length=200, upload_to='')),
                ('reading', models.JSONField(default=dict)),
                ('notes', models.JSONField(default=list)),
                ('left_out', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('review', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='metaanalysis.review')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='SubgroupSearch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('plan', models.JSONField()),
                ('left_sealed', models.JSONField(default=list)),
                ('candidate', models.PositiveIntegerField(default=0)),
                ('independent', models.BooleanField(default=False)),
                ('rounds', models.JSONField(default=list)),
                ('result', models.JSONField(null=True)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='subgroup_search', to='jobs.job')),
                ('origin', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='retests', to='metaanalysis.subgroupsearch')),
                ('table', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='searches', to='metaanalysis.table')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Effect',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('study', models.TextField()),
                ('effect', models.FloatField()),
                ('variance', models.FloatField(null=True)),
                ('moderators', models.JSONField(default=dict)),
                ('values', models.JSONField(default=dict)),
                ('remarks', models.TextField(blank=True)),
                ('table', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='effects', to='metaanalysis.table')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('content', models.FileField(max_length=200, upload_to='')),
                ('review', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='metaanalysis.review')),
            ],
        ),
        migrations.AddConstraint(
            model_name='table',
            constraint=models.UniqueConstraint(fields=('review', 'version'), name='one_a_version'),
        ),
    ]
