"""`runnerup report`"""

from runnerup.cli.arguments import TypedPath
from runnerup.cli.measuring import print_sections
from runnerup.cli.terminal import print_text


def report(results: TypedPath, /, *, out: TypedPath | None = None) -> None:
    """Print saved results, and write their report, tables and figures again.

    Args:
        results: A `results.json`, or the folder that holds one.
        out: The folder for the report; by default, that of the results. Only an
            earlier report of the same results is replaced there.
    """
    from runnerup.benchmarks import load_results, write_report

    loaded = load_results(results)
    page = write_report(loaded, out or (results if results.is_dir() else results.parent))
    print_sections(loaded)
    print_text(f"The report is {page}")
