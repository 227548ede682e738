import django.db.models.deletion
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='AcademicYear',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=50, verbose_name='name')),
                ('starts', models.PositiveSmallIntegerField(verbose_name='calendar year in which it starts')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'verbose_name': 'academic year',
                'verbose_name_plural': 'academic years',
                'ordering': ['starts', 'name'],
            },
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=300)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('reference', models.CharField(blank=True, max_length=200)),
                ('summary', models.JSONField(default=dict)),
                ('undone_at', models.DateTimeField(null=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='Module',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('code', models.CharField(max_length=100, verbose_name='code')),
                ('name', models.CharField(max_length=300, verbose_name='name')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('succeeds', models.ManyToManyField(blank=True, related_name='successors', to='surveys.module', verbose_name='succeeds')),
            ],
            options={
                'verbose_name': 'module',
                'verbose_name_plural': 'modules',
                'ordering': ['code'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Offering',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('reexams_end', models.DateField(editable=False, null=True)),
                ('approved_at', models.DateTimeField(editable=False, null=True)),
                ('revision', models.PositiveIntegerField(default=0, editable=False)),
                ('threshold', models.PositiveSmallIntegerField(default=0, editable=False)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('module', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='offerings', to='surveys.module', verbose_name='module')),
            ],
            options={
                'verbose_name': 'offering',
                'verbose_name_plural': 'offerings',
            },
        ),
        migrations.CreateModel(
            name='Class',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('code', models.CharField(max_length=100, verbose_name='code')),
                ('enrolment', models.PositiveIntegerField(blank=True, null=True, verbose_name='enrolment')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('offering', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='classes', to='surveys.offering', verbose_name='offering')),
            ],
            options={
                'verbose_name': 'class',
                'verbose_name_plural': 'classes',
                'ordering': ['code'],
            },
        ),
        migrations.CreateModel(
            name='Cell',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('kind', models.CharField(choices=[('class', 'One class'), ('pooled', 'Small classes together'), ('remainder', 'Too few to show')], max_length=10)),
                ('size', models.PositiveIntegerField()),
                ('histogram', models.JSONField(default=dict)),
                ('members', models.CharField(max_length=32)),
                ('sealed_at', models.DateTimeField(null=True)),
                ('comments_open', models.BooleanField(default=False)),
                ('withdrawn_at', models.DateTimeField(null=True)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('class_group', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='cells', to='surveys.class')),
                ('offering', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='cells', to='surveys.offering')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='Programme',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('code', models.CharField(max_length=100, verbose_name='code')),
                ('name', models.CharField(max_length=300, verbose_name='name')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'verbose_name': 'programme',
                'verbose_name_plural': 'programmes',
                'ordering': ['code'],
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='module',
            name='programmes',
            field=models.ManyToManyField(blank=True, related_name='modules', to='surveys.programme', verbose_name='programmes'),
        ),
        migrations.CreateModel(
            name='Questionnaire',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=200, verbose_name='name')),
                ('confirmed_at', models.DateTimeField(editable=False, null=True)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'verbose_name': 'questionnaire',
                'verbose_name_plural': 'questionnaires',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('number', models.PositiveSmallIntegerField(verbose_name='number')),
                ('code', models.CharField(blank=True, max_length=100, verbose_name='code')),
                ('text', models.TextField(verbose_name='wording')),
                ('kind', models.CharField(choices=[('rating', 'Rating'), ('open', 'Open question')], max_length=10, verbose_name='kind')),
                ('points', models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='points on the scale')),
                ('labels', models.JSONField(blank=True, default=list, verbose_name='labels of the points')),
                ('direction', models.CharField(choices=[('high', 'The highest point is best'), ('low', 'The lowest point is best'), ('none', 'Neither end is best')], default='high', max_length=5, verbose_name='direction')),
                ('dimension', models.CharField(blank=True, choices=[('tutor', 'Tutor'), ('content', 'Content'), ('design', 'Design'), ('services', 'Services')], max_length=10, verbose_name='dimension')),
                ('purpose', models.CharField(choices=[('positive', 'What was good'), ('negative', 'What was bad'), ('suggestion', 'What should change'), ('general', 'General')], default='general', max_length=10, verbose_name='purpose')),
                ('about_tutor', models.BooleanField(default=False, verbose_name='about the tutor')),
                ('overall', models.BooleanField(default=False, verbose_name='the overall rating')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('same_as', models.ForeignKey(blank=True, help_text='A question of another questionnaire with which this one may be compared.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='equivalents', to='surveys.question', verbose_name='equivalent to')),
                ('questionnaire', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='surveys.questionnaire', verbose_name='questionnaire')),
            ],
            options={
                'verbose_name': 'question',
                'verbose_name_plural': 'questions',
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Receipt',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('reference', models.CharField(max_length=64)),
                ('content', models.CharField(max_length=64)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
        ),
        migrations.CreateModel(
            name='SavedMapping',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('columns', models.JSONField(default=dict)),
                ('numbers', models.JSONField(default=dict)),
                ('values', models.JSONField(default=dict)),
                ('modules', models.JSONField(default=dict)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('questionnaire', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='surveys.questionnaire')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='School',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('code', models.CharField(max_length=100, verbose_name='code')),
                ('name', models.CharField(max_length=300, verbose_name='name')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'verbose_name': 'school',
                'verbose_name_plural': 'schools',
                'ordering': ['code'],
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='programme',
            name='school',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='programmes', to='surveys.school', verbose_name='school'),
        ),
        migrations.CreateModel(
            name='Directorship',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='directorships', to=settings.AUTH_USER_MODEL, verbose_name='user')),
                ('module', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='surveys.module', verbose_name='module')),
                ('programme', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='surveys.programme', verbose_name='programme')),
                ('school', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='surveys.school', verbose_name='school')),
            ],
            options={
                'verbose_name': 'directorship',
                'verbose_name_plural': 'directorships',
            },
        ),
        migrations.CreateModel(
            name='Survey',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('audience', models.CharField(choices=[('students', 'Students'), ('teachers', 'Teachers'), ('parents', 'Parents')], default='students', max_length=10, verbose_name='audience')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('questionnaire', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='surveys', to='surveys.questionnaire', verbose_name='questionnaire')),
            ],
            options={
                'verbose_name': 'survey',
                'verbose_name_plural': 'surveys',
            },
        ),
        migrations.CreateModel(
            name='Response',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('ratings', models.JSONField(default=dict)),
                ('consent', models.BooleanField(default=False)),
                ('lone', models.CharField(blank=True, max_length=40)),
                ('fingerprint', models.CharField(blank=True, max_length=32)),
                ('batch', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='responses', to='surveys.batch')),
                ('cell', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='responses', to='surveys.cell')),
                ('class_group', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='responses', to='surveys.class')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('survey', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='responses', to='surveys.survey')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.AddField(
            model_name='cell',
            name='survey',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='cells', to='surveys.survey'),
        ),
        migrations.CreateModel(
            name='Term',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(help_text='In full, such as “Autumn 2025”.', max_length=100, verbose_name='name')),
                ('position', models.PositiveSmallIntegerField(default=1, verbose_name='order within the year')),
                ('reexams_end', models.DateField(editable=False, null=True)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('year', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='terms', to='surveys.academicyear', verbose_name='academic year')),
            ],
            options={
                'verbose_name': 'term',
                'verbose_name_plural': 'terms',
                'ordering': ['year__starts', 'position', 'name'],
            },
        ),
        migrations.AddField(
            model_name='survey',
            name='term',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='surveys', to='surveys.term', verbose_name='term'),
        ),
        migrations.AddField(
            model_name='offering',
            name='term',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='offerings', to='surveys.term', verbose_name='term'),
        ),
        migrations.CreateModel(
            name='Tutor',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=200, verbose_name='name')),
                ('aliases', models.TextField(blank=True, help_text='One on each line.', verbose_name='other spellings')),
                ('staff_id', models.CharField(blank=True, max_length=100, verbose_name='staff id')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='e-mail')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='tutors', to=settings.AUTH_USER_MODEL, verbose_name='account')),
            ],
            options={
                'verbose_name': 'tutor',
                'verbose_name_plural': 'tutors',
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Teaching',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('status', models.CharField(choices=[('confirmed', 'Confirmed'), ('proposed', 'Not confirmed'), ('leaving', 'Removal not confirmed')], default='proposed', max_length=10, verbose_name='status')),
                ('class_group', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='teachings', to='surveys.class', verbose_name='class')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('tutor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='teachings', to='surveys.tutor', verbose_name='tutor')),
            ],
            options={
                'verbose_name': 'teaching assignment',
                'verbose_name_plural': 'teaching assignments',
            },
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('text', models.TextField()),
                ('erased', models.BooleanField(default=False)),
                ('language', models.CharField(blank=True, max_length=8)),
                ('analysed', models.CharField(blank=True, max_length=16)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('question', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='answers', to='surveys.question')),
                ('response', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='surveys.response')),
                ('tutor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='surveys.tutor')),
            ],
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('touched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('names', models.JSONField(default=list)),
                ('outcome', models.JSONField(null=True)),
                ('created_by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('replaces', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='surveys.batch')),
            ],
            options={
                'abstract': False,
                'base_manager_name': 'objects',
            },
        ),
        migrations.AddConstraint(
            model_name='academicyear',
            constraint=models.UniqueConstraint(fields=('name', 'institution'), name='one_year_a_name'),
        ),
        migrations.AddConstraint(
            model_name='class',
            constraint=models.UniqueConstraint(fields=('offering', 'code'), name='one_class_a_code'),
        ),
        migrations.AddConstraint(
            model_name='module',
            constraint=models.UniqueConstraint(fields=('code', 'institution'), name='one_module_a_code'),
        ),
        migrations.AddConstraint(
            model_name='questionnaire',
            constraint=models.UniqueConstraint(fields=('name', 'institution'), name='one_questionnaire_a_name'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('questionnaire', 'number'), name='one_question_a_number'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(condition=models.Q(('overall', True)), fields=('questionnaire',), name='one_overall_rating', violation_error_message='Only one rating can be the overall one.'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.CheckConstraint(condition=models.Q(('kind', 'open'), models.Q(('points__gte', 2), ('points__isnull', False)), _connector='OR'), name='ratings_have_a_scale', violation_error_message='A rating needs a scale of two or more points.'),
        ),
        migrations.AddConstraint(
            model_name='receipt',
            constraint=models.UniqueConstraint(fields=('reference', 'institution'), name='one_receipt_a_reference'),
        ),
        migrations.AddConstraint(
            model_name='school',
            constraint=models.UniqueConstraint(fields=('code', 'institution'), name='one_school_a_code'),
        ),
        migrations.AddConstraint(
            model_name='programme',
            constraint=models.UniqueConstraint(fields=('code', 'institution'), name='one_programme_a_code'),
        ),
        migrations.AddConstraint(
            model_name='directorship',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('module', None), ('programme', None), ('school__isnull', False)), models.Q(('module', None), ('programme__isnull', False), ('school', None)), models.Q(('module__isnull', False), ('programme', None), ('school', None)), _connector='OR'), name='directs_one_thing', violation_error_message='Choose one school, one programme or one module.'),
        ),
        migrations.AddConstraint(
            model_name='term',
            constraint=models.UniqueConstraint(fields=('name', 'institution'), name='one_term_a_name'),
        ),
        migrations.AddConstraint(
            model_name='survey',
            constraint=models.UniqueConstraint(fields=('questionnaire', 'term', 'audience'), name='one_survey_a_term'),
        ),
        migrations.AddConstraint(
            model_name='offering',
            constraint=models.UniqueConstraint(fields=('module', 'term'), name='one_offering_a_term'),
        ),
        migrations.AddConstraint(
            model_name='tutor',
            constraint=models.UniqueConstraint(condition=models.Q(('staff_id', ''), _negated=True), fields=('staff_id', 'institution'), name='one_staff_id'),
        ),
        migrations.AddConstraint(
            model_name='tutor',
            constraint=models.UniqueConstraint(fields=('user', 'institution'), name='one_tutor_an_account'),
        ),
        migrations.AddConstraint(
            model_name='teaching',
            constraint=models.UniqueConstraint(fields=('class_group', 'tutor'), name='one_teaching_a_tutor'),
        ),
        migrations.AddIndex(
            model_name='answer',
            index=models.Index(condition=models.Q(('analysed', '')), fields=['response'], name='answers_waiting'),
        ),
    ]
