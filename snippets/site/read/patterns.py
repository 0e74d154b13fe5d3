"""What the scanner looks for. Each outer group of TOKEN has an `_on_…` method there."""

import re

LABEL = r"[A-Za-z][\w:.-]*"
_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ >]*\n))"
_COMMAND = r"(?P<value>\\val(?![A-Za-z]))|(?P<reference>\\(?:eq|[cC])?ref[ ]?\{[^{}\n]*\})"
# \[ is also Markdown's way to write a plain bracket, as in \[1\].
_BRACKET_MATH = r"\\\[(?=[ ]*$|[^\n]*[\\^_=][^\n]*\\\]|[^\n\d]*\\\][ ]*$)"

TOKEN = re.compile(
    rf"""
      (?P<fence>^(?P<indent>[ >]*)(?P<marks>`{{3,}}(?=[^`\n]*$)|~{{3,}})(?P<info>.*)$)
    | (?P<container>^(?P<margin>[ >]*):::+[ ]*(?P<kind>\S*)[ ]*(?P<argument>.*)\n?)
    | (?P<field>^[ >]*(?P<name>[A-Z][a-z]+):[ ]*)
    | (?P<item>^(?P<pad>[ ]*)(?P<marker>[-*+]|\d+\.)[ ](?![-* ]*$))
    | (?P<tag></?(?P<element>[A-Za-z][\w-]*)(?=[\s>]))
    | (?P<unresolved>(?<!\\)\]\[(?P<key>[a-z][\w-]+)\]|(?<!\\)\[(?P<note>\^\d+)\](?!:))
    | (?P<literal><!--(?s:.*?)-->|\\[\\`]|\]\([^\s()\\]*\))
    | (?P<span>(?<!`)(?P<ticks>`++){_IN_PARAGRAPH}+?(?<!`)(?P=ticks)(?!`))
    | (?P<dollar>\\\$)
    | {_COMMAND}
    | (?P<math>\$\$|\\\(|{_BRACKET_MATH}|\\begin\{{(?P<environment>[a-z]+\*?)\}})
    | (?P<inline>\$)
    | (?P<stray>\\[A-Za-z]+(?=\{{))
    """,
    re.MULTILINE | re.VERBOSE,
)
IN_MATH = re.compile(_COMMAND)
IN_R = re.compile(r"(?P<value>\\val(?=\{))")
# Within a \val: a string, a bracket, the colon before a format, or a conversion.
FIELD_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[][(){}:]|![rsa](?=[:}])""")

# Pandoc's rule, which leaves "$5 and $10" alone: no space inside, and no digit after.
INLINE_MATH = re.compile(rf"\$(?!\s)((?:\\.|(?![$`\\]){_IN_PARAGRAPH})++)(?<!\s)\$(?!\d)")
# What that rule would still take for math: the tag PRP$, and "$5 or 6$".
NOT_MATH = re.compile(r"(?<=[A-Z]{2})\$(?![_^\\])|\$\d[\d.,]* [a-z]{2,} ")
# A lone $ that starts no amount or variable, and has the signs of a formula after it.
UNCLOSED_MATH = re.compile(
    r"\$(?! ?(\d|\\val\{[^$]*?\}([ ,.;)]|$))|[A-Z]{2})[^$`\n]*?([=^_]|\\[A-Za-z])"
    r"|\$\d+\\(?!val)[A-Za-z]",
    re.MULTILINE,
)
