import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('surveys', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Complaint',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('reason', models.CharField(choices=[('abusive', 'It is abusive'), ('misfiled', 'It is about another module or tutor'), ('identifying', 'It shows who wrote it, or names someone')], default='abusive', max_length=12, verbose_name='what is wrong with it')),
                ('note', models.TextField(blank=True, max_length=2000, verbose_name='anything to add')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('settled_at', models.DateTimeField(null=True)),
                ('answer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='complaints', to='surveys.answer')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('scope', models.CharField(choices=[('class', 'Class'), ('module', 'Module'), ('programme', 'Programme'), ('institution', 'Institution')], max_length=12)),
                ('audience', models.CharField(choices=[('unit', 'Evaluation unit'), ('director', 'Directors'), ('colleagues', "The module's tutors"), ('tutor', "The class's tutor")], max_length=12)),
                ('series', models.CharField(max_length=120)),
                ('title', models.CharField(max_length=600)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('issued', 'Issued'), ('superseded', 'Replaced'), ('withdrawn', 'Withdrawn')], default='draft', max_length=12)),
                ('version', models.PositiveIntegerField(default=0)),
                ('built_at', models.DateTimeField(auto_now_add=True)),
                ('issued_at', models.DateTimeField(null=True)),
                ('announced', models.BooleanField(default=False)),
                ('cell_count', models.PositiveIntegerField()),
                ('digest', models.CharField(max_length=32)),
                ('redactions', models.PositiveIntegerField(default=0)),
                ('sources', models.JSONField(default=list)),
                ('document', models.JSONField()),
                ('cells', models.ManyToManyField(related_name='reports', to='surveys.cell')),
                ('class_group', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='surveys.class')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('offering', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='surveys.offering')),
                ('programme', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='surveys.programme')),
                ('term', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='reports', to='surveys.term')),
                ('tutor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='surveys.tutor')),
            ],
        ),
        migrations.CreateModel(
            name='CachedPdf',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('key', models.CharField(max_length=64)),
                ('content', models.BinaryField()),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('report', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pdfs', to='reports.report')),
            ],
        ),
        migrations.CreateModel(
            name='Announcement',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('report', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='announcements', to='reports.report')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='Writing',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('subject', models.CharField(max_length=120)),
                ('key', models.CharField(max_length=16)),
                ('state', models.CharField(choices=[('waiting', 'Being written'), ('written', 'Written'), ('accepted', 'Accepted'), ('rejected', 'Rejected'), ('failed', 'Failed')], default='waiting', max_length=10)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('themes', models.JSONField()),
                ('texts', models.CharField(max_length=16)),
                ('statements', models.JSONField(default=list)),
                ('model', models.CharField(blank=True, max_length=200)),
                ('dropped', models.PositiveIntegerField(default=0)),
                ('edited', models.BooleanField(default=False)),
                ('failure', models.CharField(blank=True, max_length=20)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
        ),
        migrations.CreateModel(
            name='ModelReply',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('key', models.CharField(db_index=True, max_length=64)),
                ('text', models.TextField()),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('writing', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='replies', to='reports.writing')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='Action',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('text', models.TextField(max_length=2000, verbose_name='what will be done')),
                ('owner', models.CharField(max_length=200, verbose_name='who will do it')),
                ('due', models.DateField(verbose_name='by when')),
                ('measure', models.CharField(blank=True, max_length=60)),
                ('done', models.BooleanField(default=False, verbose_name='it is done')),
                ('outcome', models.TextField(blank=True, max_length=2000, verbose_name='what came of it')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('module', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='actions', to='surveys.module')),
                ('programme', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='actions', to='surveys.programme')),
                ('year', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='surveys.academicyear', verbose_name='after the results of')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(models.Q(('module__isnull', False), ('programme', None)), models.Q(('module', None), ('programme__isnull', False)), _connector='OR'), name='action_has_one_subject')],
            },
        ),
        migrations.CreateModel(
            name='Benchmark',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('figures', models.JSONField()),
                ('cells', models.ManyToManyField(related_name='+', to='surveys.cell')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('programme', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='benchmarks', to='surveys.programme')),
                ('term', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='benchmarks', to='surveys.term')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('programme', 'term'), name='one_benchmark_a_term')],
            },
        ),
        migrations.CreateModel(
            name='Build',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('subject', models.CharField(max_length=120)),
                ('stamp', models.CharField(max_length=32)),
                ('rest_until', models.DateTimeField(null=True)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('subject', 'institution'), name='one_build_a_subject')],
            },
        ),
        migrations.CreateModel(
            name='Reply',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('text', models.TextField(blank=True, max_length=10000, verbose_name='your response')),
                ('updated_at', models.DateTimeField(auto_now=True)),
                ('class_group', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='replies', to='surveys.class')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('tutor', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='replies', to='surveys.tutor')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('class_group', 'tutor'), name='one_reply_a_tutor')],
            },
        ),
        migrations.AddIndex(
            model_name='report',
            index=models.Index(fields=['series'], name='reports_rep_series_b41243_idx'),
        ),
        migrations.AddConstraint(
            model_name='report',
            constraint=models.UniqueConstraint(condition=models.Q(('state__in', ['draft', 'issued'])), fields=('series', 'state'), name='one_current_report'),
        ),
        migrations.AddConstraint(
            model_name='cachedpdf',
            constraint=models.UniqueConstraint(fields=('report', 'key'), name='one_pdf_a_key'),
        ),
        migrations.AddConstraint(
            model_name='writing',
            constraint=models.UniqueConstraint(fields=('subject', 'key', 'institution'), name='one_writing_an_input'),
        ),
    ]
