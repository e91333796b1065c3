"""With more data, no page or download makes more queries, and no page grows longer."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from hypoweb.projects import actions
from hypoweb.views import PAGE_SIZE
from tests import large_site
from tests.crawling import crawl, kind_of
from tests.generation.conftest import add_papers


def filled(project, endpoint, size):
    """Each list has at least `size` entries."""
    large_site.add_run(
        large_site.add_dataset(project, large_site.labelled_file(6 * size)), endpoint
    )
    large_site.list_bonuses(large_site.add_study(project, size))
    large_site.add_review(project, large_site.effects_file(10 * size))
    add_papers(project, size, words=5)
    return project


def costs(client, project):
    """Of each kind of page: its queries, and its table rows and list items."""
    counts = {}

    def get(url):
        with CaptureQueriesContext(connection) as queries:
            page = client.get(url)
            content = page.getvalue()
        is_page = page["Content-Type"].startswith("text/html")
        entries = sum(map(content.count, [b"<tr", b"<li", b"<option"])) if is_page else 0
        assert page.status_code in (200, 302), url
        counts[kind_of(url)] = len(queries), entries
        return page

    assert list(crawl(get, project.get_absolute_url()))
    return counts


def test_queries_and_pages_do_not_grow_with_the_data(client, project, owner, make_endpoint):
    larger = actions.create_project("Larger", owner=owner)
    few = costs(client, filled(project, make_endpoint(), PAGE_SIZE + 10))
    many = costs(client, filled(larger, make_endpoint(project=larger), 3 * PAGE_SIZE))

    lists = {"dataset_rows test", "predictions", "study_participants", "effects", "papers"}
    assert lists | {"study_results", "study_payments", "pooled", "export_study file"} <= set(many)
    for kind, (queries, entries) in many.items():
        first_page = few[" ".join(word for word in kind.split() if word not in ("page", "shown"))]
        assert queries <= few.get(kind, first_page)[0], kind
        # A report is printed whole, with a line for each study.
        assert entries <= first_page[1] or kind.startswith("report"), kind
