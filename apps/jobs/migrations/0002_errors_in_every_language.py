from django.db import migrations, models


def keep_languages(apps, schema_editor):
    """A stored error has one wording, which every reader gets. An import goes on in its institution's language."""
    jobs = apps.get_model("jobs", "Job").objects.filter(~models.Q(error="") | models.Q(kind__startswith="import."))
    for job in list(jobs.select_related("institution")):
        if job.error:
            job.errors = dict.fromkeys(("en", "el", "es", "it"), job.error)
        if job.kind.startswith("import."):
            job.arguments["language"] = job.institution.language
        job.save(update_fields=["errors", "arguments"])
    # PostgreSQL alters no table that has checks waiting.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.AddField("job", "errors", models.JSONField(default=dict)),
        migrations.RunPython(keep_languages),
        migrations.RemoveField("job", "error"),
    ]
