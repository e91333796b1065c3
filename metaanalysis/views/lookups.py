from django.shortcuts import get_object_or_404

from hypoweb.projects.models import Project
from metaanalysis.models import Table


def find_table(project: Project, review_id: int, table_id: int) -> Table:
    tables = Table.objects.select_related("review")
    return get_object_or_404(tables, pk=table_id, review=review_id, review__project=project)
