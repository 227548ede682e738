from django.db import models


class Allowance(models.Model):
    """How much of a quota of wrong passwords is spent. The key is a keyed hash, and names nobody."""

    key = models.CharField(max_length=64, primary_key=True)
    # Each wrong password moves this later. Once it has passed, the allowance is whole and the row says nothing.
    whole_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.key
