import apps.accounts.models.institutions
import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='User',
            fields=[
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('reset_sent_at', models.DateTimeField(editable=False, null=True)),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Institution',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(unique=True, validators=[apps.accounts.models.institutions.validate_slug], verbose_name='address')),
                ('name', models.CharField(max_length=200, verbose_name='name')),
                ('language', models.CharField(choices=[('en', 'English'), ('el', 'Ελληνικά'), ('es', 'Español'), ('it', 'Italiano')], default='en', max_length=2, verbose_name='language of reports')),
                ('time_zone', models.CharField(default='UTC', max_length=64, validators=[apps.accounts.models.institutions.validate_time_zone], verbose_name='time zone')),
                ('logo', models.BinaryField(blank=True, default=b'')),
                ('is_demo', models.BooleanField(default=False, editable=False)),
                ('threshold', models.PositiveSmallIntegerField(default=5, validators=[django.core.validators.MinValueValidator(5)], verbose_name='fewest responses shown together')),
                ('method', models.CharField(choices=[('semantic', 'By meaning'), ('lexical', 'By shared words')], default='semantic', max_length=10, verbose_name='how comments are grouped')),
                ('quotes_per_theme', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10)], verbose_name='quotes per theme, when grouped by shared words')),
                ('keep_languages', models.JSONField(blank=True, default=list, verbose_name='languages to keep')),
                ('detector', models.CharField(choices=[('lingua', 'lingua'), ('langdetect', 'langdetect')], default='lingua', max_length=12, verbose_name='language detector')),
                ('language_model', models.CharField(blank=True, max_length=100, verbose_name='language model for written summaries')),
                ('write_for_classes', models.BooleanField(default=False, verbose_name='written summaries for classes too')),
                ('show_letters', models.BooleanField(default=False, verbose_name='show the quality classes AA to F')),
                ('positiveness_bounds', models.JSONField(default=apps.accounts.models.institutions.default_bounds, validators=[apps.accounts.models.institutions.validate_bounds], verbose_name='positiveness boundaries of the quality classes')),
                ('strength_bound', models.FloatField(default=0.5, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)], verbose_name='strength boundary of the quality classes')),
                ('retention_months', models.PositiveSmallIntegerField(blank=True, null=True, verbose_name='months to keep unmasked text')),
                ('redactions', models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                'verbose_name': 'institution',
                'verbose_name_plural': 'institutions',
                'constraints': [models.CheckConstraint(condition=models.Q(('threshold__gte', 5)), name='cells_hold_five_or_more')],
            },
        ),
        migrations.CreateModel(
            name='AuditEntry',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('at', models.DateTimeField(auto_now_add=True, db_index=True)),
                ('actor', models.CharField(blank=True, max_length=150)),
                ('action', models.CharField(max_length=40)),
                ('subject', models.CharField(blank=True, max_length=300)),
                ('detail', models.JSONField(default=dict)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'ordering': ['-at'],
            },
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=100, verbose_name='name')),
                ('digest', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True, verbose_name='created')),
                ('revoked_at', models.DateTimeField(editable=False, null=True, verbose_name='revoked')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
            ],
            options={
                'verbose_name': 'API token',
                'verbose_name_plural': 'API tokens',
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('role', models.CharField(choices=[('tutor', 'Tutor'), ('director', 'Director'), ('unit', 'Evaluation unit'), ('admin', 'Administrator')], max_length=10, verbose_name='role')),
                ('active', models.BooleanField(default=True, verbose_name='active')),
                ('name', models.CharField(blank=True, max_length=200, verbose_name='name')),
                ('invited_at', models.DateTimeField(editable=False, null=True, verbose_name='invited')),
                ('institution', models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL, verbose_name='user')),
            ],
            options={
                'verbose_name': 'membership',
                'verbose_name_plural': 'memberships',
            },
        ),
        migrations.AddConstraint(
            model_name='user',
            constraint=models.UniqueConstraint(django.db.models.functions.text.Lower('email'), condition=models.Q(('email', ''), _negated=True), name='one_user_an_address'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('user', 'role', 'institution'), name='one_membership_a_role'),
        ),
    ]
