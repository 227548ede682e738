"""Topic studies and analyses of what drives satisfaction. They point to answers, and never hold one's text."""

from django.db import models

from apps.accounts.models import Erase, Place, TenantModel, User, peoples_text
from apps.jobs.models import Job
from apps.surveys.models import Answer, Programme, Survey

# Tables, backups and migrations know these models by this label, so their migrations are in apps/nlp/migrations.
APP_LABEL = "nlp"


class Result(TenantModel):
    name = peoples_text(models.CharField(max_length=200), Place.STUDIES)
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # {cell: its offering} for every cell behind the result. The gate decides by these.
    cells = models.JSONField(default=dict)

    class Meta:
        app_label = APP_LABEL
        abstract = True
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name


class Analysis(Result):
    options = peoples_text(models.JSONField(default=dict), Place.STUDIES, at=("topics.name", "topics.seeds"))
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    finished_at = models.DateTimeField(null=True)
    # Digests of what its results were made from. It is null where they were made before these were kept.
    inputs = models.JSONField(null=True)

    class Meta(Result.Meta):
        abstract = True


class FrozenModel(Result):
    """Topics that no longer change, so that later years can be counted by them."""

    audience = models.CharField(max_length=10, choices=Survey.Audience)
    language = models.CharField(max_length=8)
    weights = peoples_text(models.BinaryField(), Place.STUDIES, Erase.APART)
    labels = peoples_text(models.JSONField(default=list), Place.STUDIES)


class TopicStudy(Analysis):
    """With `frozen`, the study counts its answers by that model and fits nothing."""

    frozen = models.ForeignKey(FrozenModel, models.RESTRICT, null=True, related_name="studies")


class AudienceModel(TenantModel):
    """What a study found in one audience. `topics` is empty if there was too little text."""

    HEAVY = ("weights", "read", "weights_aside", "read_aside")

    study = models.ForeignKey(TopicStudy, models.CASCADE, related_name="audiences")
    audience = models.CharField(max_length=10, choices=Survey.Audience)
    language = models.CharField(max_length=8)
    counts = models.JSONField(default=dict)
    curve = models.JSONField(default=list)
    tuning = models.JSONField(default=dict)
    topics = peoples_text(models.JSONField(default=list), Place.STUDIES, Erase.APART)
    years = models.JSONField(default=dict)
    weights = peoples_text(models.BinaryField(default=b""), Place.STUDIES, Erase.APART)
    # Which answers the weights were made from. See topics/reading.py.
    read = models.BinaryField(default=b"")
    # One for each topic, empty while it is unlabelled.
    labels = peoples_text(models.JSONField(default=list), Place.STUDIES)
    # [{"id", "label", and the "key" and "words" of the topic that had it, and "replaced" if somebody did that}]
    labels_aside = peoples_text(
        peoples_text(models.JSONField(default=list), Place.STUDIES, at=("label",)),
        Place.STUDIES,
        Erase.APART,
        at=("words",),
    )
    # While there are any: the model that had them, what it read and its tuning, to go back to.
    weights_aside = peoples_text(models.BinaryField(default=b""), Place.STUDIES, Erase.APART)
    read_aside = models.BinaryField(default=b"")
    tuning_aside = models.JSONField(default=dict)
    # The number of topics that people chose or labelled, which later runs keep. With 0 they take the proposed one.
    chosen_topics = models.PositiveSmallIntegerField(default=0)
    # [{"key", "name", "merged": the keys of those that were merged into it}]
    categories = peoples_text(models.JSONField(default=list), Place.STUDIES, at=("name",), distinct=True)
    sample_percent = models.PositiveSmallIntegerField(default=0)
    frequent_percent = models.PositiveSmallIntegerField(default=10)

    class Meta:
        app_label = APP_LABEL
        constraints = [models.UniqueConstraint(fields=["study", "audience"], name="one_model_an_audience")]

    def __str__(self) -> str:
        return self.get_audience_display()

    def lock(self) -> None:
        """Within a transaction: read it afresh, and keep out runs and other people's decisions."""
        plain = (field for field in self._meta.concrete_fields if not field.is_relation)
        fields = [field.name for field in plain if not isinstance(field, models.BinaryField)]
        self.refresh_from_db(fields=fields, from_queryset=AudienceModel.objects.select_for_update())


class Phrase(TenantModel):
    """A word, bigram or trigram that a study shows, or with no answers, one that it showed and someone judged."""

    model = models.ForeignKey(AudienceModel, models.CASCADE, related_name="phrases")
    text = peoples_text(models.TextField(), Place.STUDIES, Erase.APART)
    size = models.PositiveSmallIntegerField()
    answers = models.PositiveIntegerField()
    # Set for the leading phrases of the whole audience.
    tf_idf = models.FloatField(null=True)
    # Keys of answers that hold it: many to read, and a few that show whether it may still be displayed.
    examples = models.JSONField(default=list)
    witnesses = models.JSONField(default=list)
    # The positions of the sampled answers that hold it, and the keys of the categories that it was judged to fit.
    sampled = models.JSONField(default=list)
    fits = models.JSONField(null=True)

    class Meta(TenantModel.Meta):
        app_label = APP_LABEL


class Coding(TenantModel):
    """An answer of the random sample. `categories` holds their keys, and is null until someone has read it."""

    model = models.ForeignKey(AudienceModel, models.CASCADE, related_name="codings")
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="+")
    # Both are null for a coded answer that the last run did not read.
    position = models.PositiveIntegerField(null=True)
    topic = models.PositiveSmallIntegerField(null=True)
    categories = models.JSONField(null=True)

    class Meta(TenantModel.Meta):
        app_label = APP_LABEL


class DriverAnalysis(Analysis):
    """One built for directors covers one programme, and only released cells."""

    programme = models.ForeignKey(Programme, models.CASCADE, null=True, related_name="+")
    audience = models.CharField(max_length=10)
    result = models.JSONField(default=dict)
    # {topic: [[leading word, keys of a few answers that hold it], ...]}
    words = peoples_text(models.JSONField(default=dict), Place.STUDIES, Erase.APART)
