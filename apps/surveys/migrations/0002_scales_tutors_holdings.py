import django.db.models.deletion
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0001_initial'),
        ('surveys', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Holding',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
            ],
        ),
        migrations.AlterModelOptions(
            name='response',
            options={},
        ),
        migrations.AddField(
            model_name='cell',
            name='tutors',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='class',
            name='further_forms',
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name='question',
            name='first',
            field=models.SmallIntegerField(default=1, verbose_name='number of the lowest point'),
        ),
        migrations.AddField(
            model_name='response',
            name='misread',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='response',
            name='tutor_lost',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='response',
            name='tutors',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='savedmapping',
            name='misread',
            field=models.JSONField(default=dict),
        ),
        migrations.AddIndex(
            model_name='response',
            index=models.Index(condition=models.Q(('misread', True), ('tutor_lost', True), _connector='OR'), fields=['cell'], name='responses_in_doubt'),
        ),
        migrations.AddField(
            model_name='holding',
            name='batch',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='holdings', to='surveys.batch'),
        ),
        migrations.AddField(
            model_name='holding',
            name='institution',
            field=models.ForeignKey(db_index=False, editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.institution'),
        ),
        migrations.AddField(
            model_name='holding',
            name='response',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='holdings', to='surveys.response'),
        ),
        migrations.AddConstraint(
            model_name='holding',
            constraint=models.UniqueConstraint(fields=('response', 'batch'), name='one_holding_an_import'),
        ),
    ]
