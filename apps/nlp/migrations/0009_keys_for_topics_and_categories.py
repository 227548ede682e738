from uuid import uuid4

from django.db import migrations, models


def give_keys(apps, schema_editor):
    for model in apps.get_model("nlp", "AudienceModel").objects.defer("weights"):
        keys = {name: uuid4().hex for name in model.categories}
        for kind, field in (("Coding", "categories"), ("Phrase", "fits")):
            rows = apps.get_model("nlp", kind).objects.filter(model=model, **{f"{field}__isnull": False})
            for row, names in list(rows.values_list("pk", field)):
                found = [keys.setdefault(name, uuid4().hex) for name in dict.fromkeys(names)]
                rows.filter(pk=row).update(**{field: found})
        model.categories = [{"key": key, "name": name, "merged": []} for name, key in keys.items()]
        model.topics = [topic | {"key": uuid4().hex} for topic in model.topics]
        if model.tuning and len(model.topics) != model.tuning["proposed"]:
            model.chosen_topics = len(model.topics)
        model.save(update_fields=["categories", "topics", "chosen_topics"])
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("nlp", "0008_what_learning_lacked")]

    operations = [
        migrations.AddField("audiencemodel", "chosen_topics", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("audiencemodel", "labels_aside", models.JSONField(default=list)),
        migrations.AddField("audiencemodel", "weights_aside", models.BinaryField(default=b"")),
        migrations.AddField("audiencemodel", "read", models.BinaryField(default=b"")),
        migrations.AddField("audiencemodel", "read_aside", models.BinaryField(default=b"")),
        migrations.AddField("audiencemodel", "tuning_aside", models.JSONField(default=dict)),
        migrations.AddField("driveranalysis", "inputs", models.JSONField(null=True)),
        migrations.AddField("topicstudy", "inputs", models.JSONField(null=True)),
        migrations.AlterField("coding", "position", models.PositiveIntegerField(null=True)),
        migrations.AlterField("coding", "topic", models.PositiveSmallIntegerField(null=True)),
        migrations.RunPython(give_keys),
    ]
