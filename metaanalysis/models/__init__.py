from metaanalysis.models.reviews import Review
from metaanalysis.models.tables import Effect, Table

__all__ = ["Effect", "Review", "Table"]
