import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('nlp', '0005_library_and_referrals'),
        ('reports', '0003_format_2'),
    ]

    operations = [
        migrations.AddField(
            model_name='benchmark',
            name='questions',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='complaint',
            name='point',
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name='complaint',
            name='sentence',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='complaints', to='nlp.sentence'),
        ),
        migrations.AlterField(
            model_name='complaint',
            name='reason',
            field=models.CharField(choices=[('abusive', 'It is abusive'), ('misfiled', 'It is about another module or tutor'), ('identifying', 'It shows who wrote it, or names someone'), ('not_said', 'This does not say that')], default='abusive', max_length=12, verbose_name='what is wrong with it'),
        ),
    ]
