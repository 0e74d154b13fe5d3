"""A page that is too wide for paper in every way, and where a PDF has its words."""

from tests.building import block


def total(terms):
    return " + ".join(f"x_{{{n}}}" for n in range(terms))


_ROWS = [[f"col{n}" for n in range(40)], ["---"] * 40, range(9000, 9040)]
WIDE_PAGE = "\n\n".join(
    [
        "---\nnumber: 7\n---\n# Wide",
        f"Plain prose. Then ${total(50)} = 777$, and {'long' * 60} END",
        f"$$\n{total(60)} = 4242 \\label{{equation-long}}\n$$",
        "\n".join("| " + " | ".join(map(str, row)) + " |" for row in _ROWS),
        block("print(*range(5000, 5100))", 'result="text"'),
    ]
)


def placed_words(pdf):
    """Each word's left edge and type size, in points."""
    placed = {}

    def note(text, transform, matrix, font, size):
        left = matrix[4] * transform[0] + transform[4]
        placed.update(dict.fromkeys(text.split(), (left, size * transform[0] * matrix[0])))

    for page in pdf.pages:
        page.extract_text(visitor_text=note)
    return placed
