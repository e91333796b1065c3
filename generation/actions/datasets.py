from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files as package_files

from django.db import transaction

from generation.actions import files
from generation.actions.files import Upload
from generation.datasets.assembly import assemble
from generation.datasets.recipe import Recipe
from generation.datasets.report import describe
from generation.models import Dataset, Example
from hypoweb.errors import InputError
from hypoweb.projects.models import Project

MAX_QUESTION_CHARACTERS = 2000


def prepare(dataset: Dataset, recipe: Recipe, *, name: str, question: str) -> None:
    """Split a draft's rows and make it ready for runs."""
    question = question.strip()
    if not 0 < len(question) <= MAX_QUESTION_CHARACTERS:
        raise InputError(f"Write a question of at most {MAX_QUESTION_CHARACTERS:,} characters.")
    assembly = assemble([files.source(file) for file in dataset.files.all()], recipe)
    report = describe(assembly)
    examples = [
        Example(
            dataset=dataset,
            split=row.split,
            label=row.label,
            group=row.group,
            file=row.file,
            row=row.number,
            texts=row.texts,
        )
        for row in assembly.rows
    ]
    with transaction.atomic():
        # Conditional, so that a double click cannot store the rows twice.
        if Dataset.objects.filter(pk=dataset.pk, ready=False).update(
            ready=True,
            name=name,
            question=question,
            recipe=asdict(recipe),
            columns=assembly.columns,
            classes=[{"name": n, "value": value} for n, value in assembly.classes.items()],
            report=report,
        ):
            Example.objects.bulk_create(examples, batch_size=1000)
    dataset.refresh_from_db()


def find_or_create(
    project: Project, uploads: Sequence[Upload], recipe: Recipe, *, question: str
) -> Dataset:
    """A ready dataset in one step. Asking again with the same files and choices adds nothing."""
    wanted = [(u.path_in(project), u.role, u.sheet, u.keys_are_classes) for u in uploads]
    for dataset in project.datasets.filter(ready=True, question=question.strip()):
        stored = dataset.files.values_list("content", "role", "sheet", "keys_are_classes")
        if Recipe(**dataset.recipe) == recipe and list(stored) == wanted:
            return dataset
    dataset = files.create_draft(project, uploads)
    try:
        prepare(dataset, recipe, name=dataset.name, question=question)
    except InputError:
        delete(dataset)
        raise
    return dataset


def example(project: Project) -> Dataset:
    name = "help-desk-synthetic.csv"
    upload = files.read_upload(package_files("generation").joinpath(name).read_bytes(), name)
    dataset = find_or_create(
        project,
        [upload],
        Recipe(["message"], "priority", validation_share=0.1, test_share=0.3),
        question="What makes a message to a help desk urgent rather than routine?",
    )
    dataset.name, dataset.synthetic = "Help desk messages", True
    dataset.save(update_fields=["name", "synthetic"])
    return dataset


@transaction.atomic
def reopen(dataset: Dataset) -> Dataset:
    """A draft to change: the dataset itself or, if a run has used it, a copy."""
    dataset = Dataset.objects.select_for_update().get(pk=dataset.pk)
    stored = list(dataset.files.all())
    dataset.ready, dataset.typed = False, {}
    if dataset.runs.exists():
        dataset.pk, dataset.name = None, f"{dataset.name[:190]} (changed)"
        dataset.save()
        for file in stored:
            file.pk, file.dataset = None, dataset
            file.save()
    else:
        dataset.examples.all().delete()
        dataset.save()
    return dataset


@transaction.atomic
def delete(dataset: Dataset) -> None:
    if dataset.runs.exists():
        raise InputError(
            "A dataset that a run has used is kept, so that its results can be checked."
        )
    for file in dataset.files.all():
        files.remove_file(file)
    dataset.delete()
