"""A reader who knows only R can follow every page. The build checks that the R is right."""

import pytest

from tests.building import LESSON_PAGES, RELATED_PAGES


@pytest.mark.parametrize("page", [*LESSON_PAGES, "data/", *RELATED_PAGES])
def test_every_shown_block_has_an_r_tab(lesson, page):
    blocks = lesson.article(page).xpath(".//*[@data-block][.//pre/code]")
    assert blocks
    for block in blocks:
        assert block.xpath(".//label/text()") == ["Python", "R"]
