from django.db import models
from django.urls import reverse

from hypoweb.projects.models import User
from hypoweb.tabular.cells import fold
from metaanalysis.method.protocol import Protocol
from metaanalysis.method.rows import Row
from metaanalysis.models.reviews import Review


class Table(models.Model):
    """One version of a review's effects. It never changes, so an analysis can name it."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="tables")
    version = models.PositiveIntegerField()
    name = models.CharField(max_length=255)
    written = models.JSONField()  # the protocol as it then stood
    left_out = models.JSONField(default=list)  # each {"row", "reason"}
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["review", "version"], name="one_a_version")]

    def __str__(self) -> str:
        return f"{self.name} (version {self.version})"

    def get_absolute_url(self) -> str:
        return reverse("effects", args=[self.review.project_id, self.review_id, self.pk])

    @property
    def protocol(self) -> Protocol:
        return Protocol.model_validate(self.written)

    def rows(self) -> list[Row]:
        """Without the studies that are sealed."""
        hidden = {fold(study) for study in self.review.hidden_studies}
        return [row for row in self.rows_with_sealed() if fold(row.study) not in hidden]

    def rows_with_sealed(self) -> list[Row]:
        fields = ("number", "study", "effect", "variance", "moderators")
        return [Row(*values) for values in self.effects.values_list(*fields)]


class Effect(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, related_name="effects")
    number = models.PositiveIntegerField()  # of the row in the researcher's file
    study = models.TextField()
    effect = models.FloatField()
    variance = models.FloatField(null=True)
    moderators = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Row {self.number}"
