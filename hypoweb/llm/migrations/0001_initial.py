import django.core.validators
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
            name='Endpoint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=300)),
                ('preset', models.CharField(max_length=20)),
                ('base_url', models.CharField(max_length=500, verbose_name='address')),
                ('model', models.CharField(max_length=500)),
                ('encrypted_key', models.TextField(blank=True, editable=False)),
                ('retired', models.BooleanField(default=False)),
                ('api_version', models.CharField(blank=True, max_length=40, verbose_name='API version')),
                ('token_parameter', models.CharField(choices=[('max_tokens', 'max_tokens'), ('max_completion_tokens', 'max_completion_tokens')], default='max_tokens', max_length=30, verbose_name='name of the length limit')),
                ('send_temperature', models.BooleanField(default=True, verbose_name='send a temperature')),
                ('extra_body', models.JSONField(blank=True, default=dict, verbose_name='extra request fields')),
                ('context_tokens', models.PositiveIntegerField(validators=[django.core.validators.MinValueValidator(512)], verbose_name='window, in tokens')),
                ('concurrency', models.PositiveIntegerField(validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(256)], verbose_name='calls at once')),
                ('timeout_seconds', models.PositiveIntegerField(default=120, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(3600)], verbose_name='seconds to wait for a reply')),
                ('input_price', models.DecimalField(blank=True, decimal_places=5, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)], verbose_name='input')),
                ('output_price', models.DecimalField(blank=True, decimal_places=5, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)], verbose_name='output')),
                ('cached_price', models.DecimalField(blank=True, decimal_places=5, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)], verbose_name='cached input')),
                ('cache_write_price', models.DecimalField(blank=True, decimal_places=5, max_digits=10, null=True, validators=[django.core.validators.MinValueValidator(0)], verbose_name='cache writes')),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='endpoints', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Meter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(max_length=500)),
                ('concurrency', models.PositiveIntegerField(null=True)),
                ('sent', models.PositiveIntegerField(default=0)),
                ('replayed', models.PositiveIntegerField(default=0)),
                ('unanswered', models.PositiveIntegerField(default=0)),
                ('prompt_tokens', models.PositiveBigIntegerField(default=0)),
                ('completion_tokens', models.PositiveBigIntegerField(default=0)),
                ('cost_nanousd', models.PositiveBigIntegerField(default=0)),
                ('unpriced', models.BooleanField(default=False)),
                ('reserved_nanousd', models.BigIntegerField(default=0)),
                ('endpoint', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='meters', to='llm.endpoint')),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='meters', to='jobs.job')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Call',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=64)),
                ('purpose', models.CharField(max_length=50)),
                ('outcome', models.CharField(choices=[('answered', 'Answered'), ('replayed', 'Replayed'), ('unreadable', 'Unreadable'), ('cut_off', 'Cut off'), ('refused', 'Refused'), ('too_long', 'Too long'), ('filtered', 'Filtered'), ('rate_limited', 'Rate limited'), ('server_error', 'Server error'), ('unreachable', 'Unreachable'), ('rejected', 'Rejected')], max_length=20)),
                ('given_up', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('prompt_tokens', models.PositiveIntegerField(default=0)),
                ('completion_tokens', models.PositiveIntegerField(default=0)),
                ('cached_tokens', models.PositiveIntegerField(default=0)),
                ('tokens_estimated', models.BooleanField(default=False)),
                ('cost_nanousd', models.PositiveBigIntegerField(null=True)),
                ('seconds', models.FloatField(default=0)),
                ('detail', models.TextField(blank=True)),
                ('value', models.JSONField(null=True)),
                ('reply', models.TextField(blank=True)),
                ('body', models.JSONField(null=True)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='calls', to='projects.project')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='llm.call')),
                ('meter', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='calls', to='llm.meter')),
            ],
            options={
                'ordering': ['pk'],
                'indexes': [models.Index(fields=['project', 'key'], name='llm_call_project_51d0b3_idx')],
            },
        ),
    ]
