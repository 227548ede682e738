from django.db import migrations


def move(apps, schema_editor):
    """Each keeps its key, by which matches and corrections know it."""
    for old in apps.get_model("nlp", "OwnPoint").objects.select_related("institution"):
        kept = {name: getattr(old, name) for name in ("id", "institution_id", "stance", "examples", "about_staff")}
        apps.get_model("nlp", "LibraryPoint").objects.create(**kept, **{f"label_{old.institution.language}": old.label})
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("nlp", "0005_library_and_referrals")]

    operations = [migrations.RunPython(move), migrations.DeleteModel("OwnPoint")]
