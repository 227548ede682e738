import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0005_limits_for_attention'),
        ('nlp', '0004_points_and_severity'),
        ('surveys', '0004_question_placed'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='LibraryPoint',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('shipped', models.CharField(blank=True, editable=False, max_length=60)),
                ('label_en', models.CharField(blank=True, max_length=200, verbose_name='in English')),
                ('label_el', models.CharField(blank=True, max_length=200, verbose_name='in Greek')),
                ('label_es', models.CharField(blank=True, max_length=200, verbose_name='in Spanish')),
                ('label_it', models.CharField(blank=True, max_length=200, verbose_name='in Italian')),
                ('stance', models.CharField(choices=[('keep', 'What to keep'), ('change', 'What to change')], max_length=10, verbose_name='listed under')),
                ('about_staff', models.BooleanField(default=False, verbose_name='about teaching staff')),
                ('hidden', models.BooleanField(default=False, verbose_name='hidden')),
                ('examples', models.TextField(blank=True, verbose_name='example sentences')),
                ('sentences', models.JSONField(default=list, editable=False)),
                ('aspect', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='nlp.codebookentry', verbose_name='aspect')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'verbose_name': 'point',
                'verbose_name_plural': 'library of points',
            },
        ),
        migrations.CreateModel(
            name='Referral',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('alerts', models.JSONField(default=list)),
                ('severity', models.CharField(blank=True, max_length=10)),
                ('office', models.CharField(max_length=200, verbose_name='office')),
                ('note', models.TextField(blank=True, max_length=2000, verbose_name='note')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('outcome', models.TextField(blank=True, max_length=2000, verbose_name='what came of it')),
                ('closed_at', models.DateTimeField(null=True)),
                ('answer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='referrals', to='surveys.answer')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('offering', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='surveys.offering')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.AddConstraint(
            model_name='librarypoint',
            constraint=models.UniqueConstraint(condition=models.Q(('shipped', ''), _negated=True), fields=('shipped', 'institution'), name='one_row_a_shipped_point'),
        ),
    ]
