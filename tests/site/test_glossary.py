import pytest

from snippets.site.render.glossary import Glossary
from snippets.site.text import parse

GLOSSARY = Glossary.read(
    '<dl><dt id="model" data-not="mixed model, language model">Model</dt>'
    '<dt id="prior" data-not="prior to">Prior</dt><dt id="odds">Odds</dt></dl>',
    "terms/",
)


@pytest.mark.parametrize(
    ("html", "linked"),
    [
        ("<p>Two models, one model.</p><p>A model.</p>", ["models"]),
        ("<p>Mixed\nmodels, prior to that.</p><p>Our model.</p>", ["model"]),
        ("<p>A model has a <b>prior</b>.</p><ul><li>The Prior.</li></ul>", ["model", "Prior"]),
        ("<p>A model.</p><p>We call it a <em>model</em>, with odds.</p>", ["odds"]),
        ("<dl><dt>The model</dt><dd>A model.</dd></dl>", []),
        ("<p><em>Which model?</em></p>", ["model"]),
        ("<p><em>Mixed models</em> differ from our model.</p>", ["model"]),
        ('<p><a href="../terms/#odds">own</a> <a href="../terms/#symbols">list</a></p>', ["own"]),
    ],
)
def test_which_words_lead_to_an_entry(html, linked):
    page = parse(GLOSSARY.link_terms(html, "../terms/"))
    assert [link.text for link in page.xpath(".//a[@data-kind='term']")] == linked
    assert page.text_content() == parse(html).text_content()
