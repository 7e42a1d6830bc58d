"""The files of a report."""

import base64
import re
from pathlib import Path

import jinja2

from runnerup.base.text import as_typed, printable
from runnerup.benchmarks.report.blocks import Table
from runnerup.benchmarks.report.figures import drawn
from runnerup.benchmarks.report.ownership import PAGE, write_own_files
from runnerup.benchmarks.report.sections import sections_of
from runnerup.benchmarks.report.spreadsheet import as_csv
from runnerup.benchmarks.report.text_tables import as_latex, as_markdown
from runnerup.benchmarks.schema.outcome import AnyResults, SuiteResults


def write_files(results: AnyResults, folder: Path) -> Path:
    sections, files, pictures = sections_of(results), {}, {}
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, str):
            continue
        stem = re.sub(r"[^\w-]", "_", block.name)[-100:]  # A results file chooses part of it.
        if isinstance(block, Table):
            files[f"tables/{stem}.md"] = as_markdown(block).encode()
            files[f"tables/{stem}.tex"] = as_latex(block).encode()
        else:
            formats = drawn(block)
            files |= {f"figures/{stem}.{suffix}": content for suffix, content in formats.items()}
            pictures[block.name] = base64.b64encode(formats["svg"]).decode()

    played = results.events.values() if isinstance(results, SuiteResults) else [results]
    games = [(each.game.id, as_typed(each.game.options), each.seed) for each in played]
    page = _template().render(results=results, sections=sections, pictures=pictures, games=games)
    files |= {"results.csv": as_csv(results).encode(), PAGE: page.encode()}
    write_own_files(results, folder, files)
    return folder / PAGE


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html.jinja")
