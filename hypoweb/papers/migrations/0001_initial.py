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
            name='Turn',
            fields=[
                ('service', models.CharField(max_length=50, primary_key=True, serialize=False)),
                ('free_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='paper_batch', to='jobs.job')),
            ],
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('upload', models.FileField(blank=True, max_length=200, upload_to='')),
                ('hit', models.JSONField(default=dict)),
                ('done', models.BooleanField(default=False)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='papers.batch')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Paper',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('title', models.CharField(max_length=1000)),
                ('title_key', models.CharField(blank=True, max_length=300)),
                ('authors', models.JSONField(default=list)),
                ('year', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('doi', models.CharField(blank=True, max_length=300, verbose_name='DOI')),
                ('url', models.TextField(blank=True)),
                ('abstract', models.TextField(blank=True)),
                ('sections', models.JSONField(default=list)),
                ('word_count', models.PositiveIntegerField(default=0)),
                ('notes', models.JSONField(default=list)),
                ('original', models.FileField(blank=True, max_length=200, upload_to='')),
                ('original_name', models.CharField(blank=True, max_length=255)),
                ('digest', models.CharField(blank=True, max_length=64)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='papers', to='projects.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Outcome',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('name', models.TextField()),
                ('verdict', models.CharField(choices=[('added', 'Added'), ('filled', 'Filled in'), ('duplicate', 'Duplicate'), ('unread', 'Not read')], max_length=20)),
                ('detail', models.TextField(blank=True)),
                ('entry', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='outcomes', to='papers.entry')),
                ('paper', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='papers.paper')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Search',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('question', models.TextField(blank=True)),
                ('keywords', models.TextField()),
                ('services', models.JSONField()),
                ('limit', models.PositiveSmallIntegerField()),
                ('answers', models.JSONField(default=dict)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='paper_search', to='jobs.job')),
            ],
        ),
        migrations.AddIndex(
            model_name='paper',
            index=models.Index(fields=['project', 'doi'], name='papers_pape_project_648b7a_idx'),
        ),
        migrations.AddIndex(
            model_name='paper',
            index=models.Index(fields=['project', 'title_key'], name='papers_pape_project_a653c4_idx'),
        ),
        migrations.AddIndex(
            model_name='paper',
            index=models.Index(fields=['project', 'digest'], name='papers_pape_project_7295b8_idx'),
        ),
        migrations.AddConstraint(
            model_name='outcome',
            constraint=models.UniqueConstraint(fields=('entry', 'position'), name='read_once'),
        ),
    ]
