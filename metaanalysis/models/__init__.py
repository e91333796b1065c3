from metaanalysis.models.reviews import Review
from metaanalysis.models.searches import SubgroupSearch
from metaanalysis.models.tables import Effect, Table, Upload

__all__ = ["Effect", "Review", "SubgroupSearch", "Table", "Upload"]
