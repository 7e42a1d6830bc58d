"""Tables as Markdown and LaTeX, in which names stay text."""

import re

from runnerup.base.text import printable
from runnerup.benchmarks.report.blocks import Table

# An underscore inside a word is no markup. A colon or a dot can begin a link.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LATEX_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # At the start of a row, these two would be read as part of the line break before it.
    | {character: f"{{{character}}}" for character in "[*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "µ": r"\textmu{}",
    }
)


def as_markdown(table: Table) -> str:
    rule = ["---" if at < table.text_columns else "---:" for at in range(len(table.headers))]
    headers, *rows = ([_markdown(cell) for cell in row] for row in [table.headers, *table.rows])
    return "".join(f"| {' | '.join(line)} |\n" for line in [headers, rule, *rows])


def as_latex(table: Table) -> str:
    """A `tabular` for the package booktabs, after comments from which to write its caption."""
    split = table.text_columns
    rows = [
        [*map(_latex, row[:split]), *(_latex(cell).replace("-", "$-$") for cell in row[split:])]
        for row in table.rows
    ]
    headers, *body = (f"{' & '.join(row)} \\\\" for row in [[*map(_latex, table.headers)], *rows])
    begin = f"\\begin{{tabular}}{{{'l' * split}{'r' * (len(table.headers) - split)}}}"
    lines = [f"% {_latex(text)}" for text in (table.title, table.note) if text]
    lines += [begin, r"\toprule", headers, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return "".join(f"{line}\n" for line in lines)


def _markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text))


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", printable(text).translate(_LATEX_SPECIAL))
