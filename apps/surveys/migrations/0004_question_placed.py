from django.db import migrations, models

NAME = "a person has checked its dimension"


class Migration(migrations.Migration):
    dependencies = [("surveys", "0003_numbers_that_students_saw")]

    # Of a stored question it is not known whether a person or an import chose the dimension.
    operations = [
        migrations.AddField("question", "placed", models.BooleanField(default=False, verbose_name=NAME)),
        migrations.AlterField("question", "placed", models.BooleanField(default=True, verbose_name=NAME)),
    ]
