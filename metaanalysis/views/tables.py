"""Uploading a table, mapping its columns, and reading its effects."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from hypoweb.errors import InputError
from hypoweb.projects.access import MemberRequest, for_role
from hypoweb.projects.models import Project, Role
from hypoweb.tabular import MAX_BYTES, read_table
from hypoweb.views import XLSX, download, paginate
from metaanalysis.actions import reviews
from metaanalysis.forms.columns import ColumnsForm
from metaanalysis.method.effects import flags
from metaanalysis.method.effects.reading import read_effects
from metaanalysis.models import Upload
from metaanalysis.results import files
from metaanalysis.views.lookups import find_table

LEFT_OUT_SHOWN = 100


@for_role(Role.RESEARCHER)
@require_POST
def upload(request: MemberRequest, project: Project, review_id: int) -> HttpResponse:
    review, file = get_object_or_404(project.reviews, pk=review_id), request.FILES.get("file")
    try:
        if file is None:
            raise InputError("Choose a file first.")
        content, name = file.read(MAX_BYTES + 1), str(file.name)[-255:]
        read_table(content, name)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(review)
    return redirect(review.uploads.create(name=name, content=reviews.keep(project, content)))


@for_role(Role.RESEARCHER)
def map_columns(
    request: MemberRequest, project: Project, review_id: int, upload_id: int
) -> HttpResponse:
    found = get_object_or_404(Upload, pk=upload_id, review=review_id, review__project=project)
    review, sheet = found.review, request.GET.get("sheet", "")
    try:
        with found.content.open("rb") as file:
            table = read_table(file.read(), found.name, sheet=sheet or None)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(found if sheet else review)
    form = ColumnsForm(table, review.protocol, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            protocol, columns = form.chosen()
            made = reviews.add_table(
                review,
                found.name,
                protocol,
                read_effects(table, protocol, columns),
                source=str(found.content.name),
                reading={"sheet": sheet, "columns": columns.model_dump(mode="json")},
                notes=table.notes,
                by=request.user,
            )
            return redirect(made)
        except InputError as error:
            form.add_error(None, str(error))
    blind = review.to_seal and not review.unsealed_at
    context = {"review": review, "file": table, "form": form, "sheet": sheet}
    context["preview"] = [] if blind else table.rows[:4]
    return render(request, "metaanalysis/map_columns.html", context)


@for_role(Role.REVIEWER)
def effects(request: MemberRequest, project: Project, **ids: int) -> HttpResponse:
    table = find_table(project, **ids)
    rows, flag = table.visible(), request.GET.get("flag", "")
    filters = {kind: rows.filter(remarks__contains=f"{kind}:") for kind in flags.KINDS}
    filters["Any remark"] = rows.exclude(remarks="")
    context = {
        "table": table,
        "protocol": table.protocol,
        "page": paginate(request, filters.get(flag, rows)),
        "count": rows.count(),
        "studies": rows.values("study").order_by().distinct().count(),
        "weighted": rows.exclude(variance=None).count(),
        "flags": {kind: flagged.count() for kind, flagged in filters.items()},
        "flag": flag if flag in filters else "",
        "left_out": table.left_out[:LEFT_OUT_SHOWN],
    }
    return render(request, "metaanalysis/effects.html", context)


@for_role(Role.REVIEWER)
def export(request: MemberRequest, project: Project, form: str, **ids: int) -> HttpResponse:
    table, kinds = find_table(project, **ids), {"csv": "text/csv", "xlsx": XLSX}
    if form not in kinds:
        raise Http404
    name = f"effects-{table.review_id}-version-{table.version}.{form}"
    return download(files.effects(table, form), name=name, content_type=kinds[form])
