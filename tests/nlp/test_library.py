from apps.nlp import library
from apps.nlp.analysis import inputs
from apps.nlp.engine.points.library import shipped_library
from apps.nlp.models import LibraryPoint


def test_the_library_is_whole_even_if_another_process_installs_it_while_it_is_read(institution, monkeypatch):
    missing = library._missing

    def after_another_has_installed(present):
        LibraryPoint.objects.bulk_create(missing(()))
        return missing(present)

    monkeypatch.setattr(library, "_missing", after_another_has_installed)
    assert library.current().keys() == shipped_library().keys()


def test_a_changed_row_shows_at_once(institution):
    inputs.install_defaults()
    before = library.current()["feedback_good"]
    LibraryPoint.objects.filter(shipped="feedback_good").update(label_en="Marks come with reasons", hidden=True)
    after = library.current()["feedback_good"]
    assert (before.hidden, after.hidden, after.label("en")) == (False, True, "Marks come with reasons")
