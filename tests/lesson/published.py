"""The addresses, anchors and numbers that readers may have cited. Run it to add new ones."""

import re
from pathlib import Path

import lxml.html

LIST = Path(__file__).with_name("published.txt")
_CITABLE = ".//h1[@id] | .//h2[@id] | .//h3[@id] | .//dt[@id] | .//*[@id][.//a[@class='number']]"


def citable(site):
    found = set()
    for path in site.rglob("index.html"):
        address = "/" + path.relative_to(site).as_posix().removesuffix("index.html")
        found.add(address)
        for element in (
            lxml.html.fromstring(path.read_text("utf-8")).find(".//article").xpath(_CITABLE)
        ):
            anchor = f"#{element.get('id')}"
            numbers = element.xpath(".//a[@class='number'][@href=$anchor]/text()", anchor=anchor)
            if numbers or element.tag != "div":
                found.add(" ".join([address + anchor, *re.findall(r"\w+\.\d+", "".join(numbers))]))
    return found


def listed():
    return set(LIST.read_text("utf-8").splitlines())


if __name__ == "__main__":
    lines = listed() | citable(Path("site"))
    LIST.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")
