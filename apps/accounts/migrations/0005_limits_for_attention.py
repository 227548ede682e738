import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0004_entries_about_a_person'),
    ]

    operations = [
        migrations.AddField(
            model_name='institution',
            name='attention_fall',
            field=models.FloatField(blank=True, default=0.5, null=True, validators=[django.core.validators.MinValueValidator(0.1), django.core.validators.MaxValueValidator(4)], verbose_name='a fall of'),
        ),
        migrations.AddField(
            model_name='institution',
            name='attention_mean',
            field=models.FloatField(blank=True, default=3, null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(5)], verbose_name='a mean below'),
        ),
        migrations.AddField(
            model_name='institution',
            name='attention_rate',
            field=models.PositiveSmallIntegerField(blank=True, default=15, null=True, validators=[django.core.validators.MaxValueValidator(100)], help_text='In per cent.', verbose_name='a response rate under'),
        ),
    ]
