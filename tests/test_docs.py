"""The manual names only files, functions and pages that exist."""

import re
from pathlib import Path

import pytest
from django.utils.text import slugify

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE = r"(?:apps|benchmarks|config|deploy|scripts|templates|tests|training)/[\w./-]*"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def found(pattern, page):
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.M)


def links(page):
    """Each link within the project, as its file and its anchor."""
    parts = (link.partition("#") for link in found(r"\]\(([^):]+)\)", page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, _hash, anchor in parts]


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in map(slugify, found(r"^#+ (.*)", target))


@each_page
def test_every_source_file_and_what_it_is_said_to_hold_exist(page):
    assert [name for name in found(rf"`({SOURCE})`", page) if not (ROOT / name).exists()] == []
    for thing, name in found(rf"`(\w+)` in `({SOURCE}\.py)`", page):
        assert found(rf"^(?:def |class )?{thing}\b", ROOT / name), f"{name} has no {thing}"


def test_the_index_leads_to_every_page():
    index = ROOT / "docs/README.md"
    assert {index, *(target for target, _anchor in links(index))} >= set(PAGES[2:])
