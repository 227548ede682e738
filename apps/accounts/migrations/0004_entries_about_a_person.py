from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0003_allowance'),
    ]

    operations = [
        migrations.AddField(
            model_name='auditentry',
            name='about',
            field=models.UUIDField(db_index=True, null=True),
        ),
    ]
