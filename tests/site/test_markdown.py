"""Python-Markdown alone decides what is code, a list, a link or HTML."""

import random
import re
import sysconfig
from email import message_from_string
from html import unescape
from pathlib import Path

import lxml.html
import pytest
import yaml
from markdown import Markdown

from snippets.site.read.document import Document
from snippets.site.read.extension import Conversion, Syntax
from snippets.site.read.stash import Math, Stash
from tests.building import ROOT, Project, block, entry

LISTED = yaml.load((ROOT / "mkdocs.yml").read_text("utf-8"), yaml.BaseLoader)["markdown_extensions"]
EXTENSIONS = ["tables", *(name if isinstance(name, str) else min(name) for name in LISTED)]
SETTINGS = {
    "pymdownx.superfences": {"preserve_tabs": True},
    "pymdownx.highlight": {"use_pygments": False},  # the same in both, and slow
}


def plain(text):
    return Markdown(extensions=EXTENSIONS, extension_configs=SETTINGS).convert(text)


def ours(text):
    syntax, conversion = Syntax(None), Conversion(Stash())
    with syntax.converting(conversion):
        md = Markdown(extensions=[*EXTENSIONS, syntax], extension_configs=SETTINGS)
        return Document(md.convert(text), conversion)


PLAIN = [
    *("word", "the year:", "2016. It was good.", "- item", "1. item", "  - nested", "> quoted"),
    *("# Heading", "===", "---", "| a | b |", "|---|---|", "| 1 | 2 | 3 |", "term", ":   defined"),
    *("<!-- TODO -->", "<!--", "-->", "<div>", "</div>", "<BR>", "<embed>", "<s>wrong</s>"),
    "<script>for (i=0;i<n ;i++) $(a).b($c, '\\n')</script>",
    *("`dog'", "`$`", "```", "```python", "```{r setup}", "```r", "~~~", "\tindented", "!!! note"),
    *("    $ conda install x=4", "$5 and $10", "$HOME/$USER", "df$word_count", "PRP$", "US$"),
    *("\\[1\\]", "\\[my\\_func\\]", "\\(aside\\)", "[voiced][stop]", "C:\\data\\val\\x.txt"),
    *("[a](http://b/$c$d)", "<http://a/$b$>", '*a* __b__ "c" it\'s', "Alt: no", "Answer: 3"),
    *("::: json.loads", ":::note", ":::", '=== "One"', "\U000f0000", "[^a]\n\n[^a]: note"),
]


def test_a_page_with_none_of_our_syntax_reads_as_in_plain_markdown():
    draw = random.Random(1)
    for _ in range(400):
        lines = draw.choices(PLAIN, k=draw.randint(1, 9))
        text = "".join(line + draw.choice(["\n", "\n", "\n\n"]) for line in lines)
        if text.count("<div>") != text.count("</div>"):
            continue  # a tag with no partner is shown as a word, on purpose
        if text.count("[^a]:") > 1:
            continue  # which is a mistake
        document = ours(text)
        assert (document.html, document.mistakes) == (plain(text), []), text


@pytest.mark.parametrize("piece", ["\\[1 a_b ", "<!-- ", "<!--\n", "$a "])
def test_a_long_run_of_unclosed_syntax_is_text(piece):
    """benchmarks/builds.py times it."""
    assert ours(piece * 8000).html == plain(piece * 8000)


def installed_markdown():
    """Other people's Markdown: the descriptions and other files of installed packages."""
    packages = Path(sysconfig.get_path("purelib"))
    texts = {str(path): path.read_text("utf-8", "replace") for path in packages.rglob("*.md")}
    for path in packages.glob("*.dist-info/METADATA"):
        metadata = message_from_string(path.read_text("utf-8"))
        if "markdown" in metadata.get("Description-Content-Type", ""):
            texts[str(path)] = metadata.get_payload()
    return {name: text for name, text in sorted(texts.items()) if 0 < len(text) < 60_000}


def test_real_markdown_files_read_as_in_plain_markdown():
    compared = 0
    for name, text in installed_markdown().items():
        document = ours(text)
        entries = list(document.stash.found_in(document.html))
        if (
            "starter" in Path(name).parts
            or 'exec="' in text
            or (entries and all(isinstance(each, Math) for each in entries))
        ):
            continue  # it does use our syntax
        assert not document.mistakes, name
        # A word in angle brackets, which a browser would swallow, is the one difference.
        assert unescape(document.html) == unescape(plain(text)), name
        compared += 1
    assert compared >= 100


LIVE = [
    *("{}", "- {}", "1. a\n    - {}", "> {}", "## {}", "*{}*", "[{}](index.md)", "a\n:   {}"),
    *("| a |\n|---|\n| {} |", '!!! note "{}"', "??? note\n\n    {}", '=== "T"\n\n    {}'),
    *("<div>{}</div>", "<div markdown>\n{}\n</div>", "<b>{}</b>", "`a' {}", "::: if True\n{}\n:::"),
]
QUOTED = [
    *("`{}`", "``a ` {}``", "<code>{}</code>", "<pre>{}</pre>", "```\n{}\n```", "text\n\n    {}"),
    *("<!-- {} -->", "a <!-- {} --> b", "- a\n\n        {}", "> ~~~md\n> {}\n> ~~~"),
]


def test_our_syntax_is_never_published_raw_and_never_run_where_it_is_quoted(tmp_path):
    """Each value takes the next number, so one that ran unseen would shift all the rest."""
    draw, pages, counts = random.Random(2), {}, {}
    for page in range(12):
        places = draw.choices([*LIVE, *QUOTED], k=25)
        counts[page] = sum(place in LIVE for place in places), places
        ours = [r"N\val{next(c)}N", r"$\text{N\val{next(c)}N}$"]
        text = "\n\n* * *\n\n".join(place.format(draw.choice(ours)) for place in places)
        start = block("import itertools\nc = itertools.count()")
        if page % 2:
            pages[f"../parts/{page}.txt"], text = text, f'--8<-- "parts/{page}.txt"'
        pages[f"p{page}.md"] = f"{start}\n{text}\n\nN\\val{{next(c)}}N\n"
    project = Project.of(tmp_path, pages)
    project.replace("mkdocs.yml", "  - smarty", "  - smarty\n  - pymdownx.snippets")
    project.build()
    for page, (live, places) in counts.items():
        article = project.article(f"p{page}")
        quoted = lxml.html.tostring(article, encoding="unicode").count(r"\val{next(c)}")
        assert re.findall(r"N(\d+)N", article.text_content()) == list(map(str, range(live + 1)))
        assert quoted == len(places) - live - sum("<!--" in place for place in places)


def test_other_extensions_take_neither_our_math_nor_our_code(tmp_path):
    page = block("print(len('{++a++}'))") + "\n$x = \\val{1}$ {++b++}"
    project = Project.of(tmp_path, {"index.md": page})
    project.replace("mkdocs.yml", "  - smarty", "  - pymdownx.arithmatex\n  - pymdownx.critic")
    assert project.build().text() == "Index 7 x = 1 b"


def test_a_value_works_in_an_attribute(tmp_path):
    page = '![\\val{1} "a"](data:, "\\val{2}") <abbr title="\\val{\'<3\'}">b</abbr> '
    page += "[c](https://example.org/?k=\\val{4})"
    article = Project.of(tmp_path, {"index.md": page}).build().article()
    found = article.xpath("./p//@alt | ./p//@title | ./p//@href")
    assert found == ['1 "a"', "2", "<3", "https://example.org/?k=4"]


def test_a_mistake_in_an_included_file_is_reported_there(tmp_path):
    pages = {"index.md": '# A\n\n--8<-- "part.txt"', "../part.txt": "text\n\n" + block("1\n1 / 0")}
    project = Project.of(tmp_path, pages)
    project.replace("mkdocs.yml", "  - smarty", "  - smarty\n  - pymdownx.snippets")
    assert "ZeroDivisionError" in entry(project.failure(), "part.txt:5")


def test_an_include_of_a_missing_file_fails(tmp_path):
    project = Project.of(tmp_path, {"index.md": '# A\n\n--8<-- "gone.txt"'})
    project.replace("mkdocs.yml", "  - smarty", "  - smarty\n  - pymdownx.snippets")
    assert "'gone.txt' could not be found" in entry(project.failure(), "docs/index.md:3")


POST = f"""---
date: 2020-01-02
---
# A post

<!-- an answer -->

{block("k = 6 * 7")}
::: if k > 0
It is \\val{{k}}, and $x^2$, by \\cref{{equation-one}}.
:::

<!-- more -->

Later \\val{{k + 1}}.
"""


def test_other_plugins_work_beside_ours(tmp_path):
    pages = {
        "index.md": "$$1 \\label{equation-one}$$",
        "api.md": "::: json.loads",
        "blog/posts/one.md": POST,
        "hooked.md": "HOOK",
        "../hook.py": "def on_page_markdown(text, **_):\n"
        "    return text.replace('HOOK', r'\\val{2 + 3}')",
    }
    project = Project.of(tmp_path, pages)
    project.replace(
        "mkdocs.yml", "plugins:", "hooks: [hook.py]\nplugins:\n  - blog\n  - mkdocstrings"
    )
    project.build()
    assert "Deserialize" in project.text("api")
    assert project.text("hooked") == "Hooked 5"
    sentence = "It is 42, and x^2 , by equation 1.1."
    assert f"{sentence} Later 43." in project.text("blog/2020/01/02/a-post")
    assert sentence in project.text("blog")
    assert "43" not in project.text("blog")
    assert "an answer" not in project.html("blog")
    assert project.article("blog").xpath(".//a[@data-kind]/@href") == ["../#equation-one"]
