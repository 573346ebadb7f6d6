"""Write a page, and read it in the browser."""

from importlib import import_module
from unittest.mock import patch

from tests.support import cli


def report(folder, tmp_path, *flags):
    file = tmp_path / "page.html"
    assert cli("report", folder, "--out", file, *flags).exit_code == 0
    return file


def model_page(run, folder, *flags):
    """Without the search's figures, which take most of a page's time."""
    with patch.object(import_module("scmsweep.report.run_page"), "run_figures", return_value={}):
        return report(run.path, folder, *flags)


def require_sound(seen, file, images=None):
    assert seen.requests == [file.as_uri()]
    assert seen.complaints == []
    drawn = seen.page.evaluate("[...document.images].map(i => i.naturalWidth > 0 && i.alt != '')")
    assert drawn == [True] * (images or len(drawn))
    for width in (1280, 340):
        seen.page.set_viewport_size({"width": width, "height": 800})
        assert seen.page.evaluate("document.documentElement.scrollWidth") <= width


def cells(page, selector):
    return [row.locator("th, td").all_text_contents() for row in page.locator(selector).all()]
