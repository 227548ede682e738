from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0001_initial'),
        ('nlp', '0001_initial'),
        ('surveys', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='decision',
            name='whole_answer',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='sentence',
            name='approved_text',
            field=models.TextField(null=True),
        ),
        migrations.AlterField(
            model_name='sentence',
            name='state',
            field=models.CharField(choices=[('clear', 'Cleared'), ('flagged', 'Waiting for review'), ('withheld', 'Withheld'), ('held', 'Held back with its answer')], max_length=10),
        ),
        migrations.AddIndex(
            model_name='sentence',
            index=models.Index(condition=models.Q(('approved_text__isnull', False)), fields=['answer'], name='awaiting_approval'),
        ),
    ]
