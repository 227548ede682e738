from django.db import models


class LastSubmission(models.Model):
    """The form that a person has just sent. Both keys are keyed hashes, and the row is gone within minutes."""

    sender = models.CharField(max_length=64, primary_key=True)
    form = models.CharField(max_length=64)
    # Empty until the form is done.
    led_to = models.TextField(blank=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.sender
