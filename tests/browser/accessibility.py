from axe_playwright_python.base import AXE_SCRIPT

WCAG_2_2_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
# Describing the thousands of elements that pass would take longer than checking them.
ONLY_FAILURES = {"resultTypes": ["violations"], "selectors": False}


def violations(page):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(AXE_SCRIPT)
    run = "async options => (await axe.run(options)).violations"
    found = page.evaluate(run, WCAG_2_2_AA | ONLY_FAILURES)
    return [f"{one['id']}: {node['html'][:200]}" for one in found for node in one["nodes"]]
