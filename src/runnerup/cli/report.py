"""`runnerup report`"""

from runnerup.cli.arguments import TypedPath, dated_path
from runnerup.cli.measuring import print_sections
from runnerup.cli.terminal import print_text


def report(results: TypedPath, /, *more: TypedPath, out: TypedPath | None = None) -> None:
    """Print saved results, or several side by side, and write their report, tables and figures.

    Args:
        results: A `results.json`, or the folder that holds one.
        more: Others of the same suite or deals, to set beside it.
        out: The folder for the report; by default that of the results, or for several a new one in
            `results`. Only an earlier report of the same results is replaced there.
    """
    from runnerup.benchmarks import combine_results, load_results, write_report

    if more:
        loaded, usual = combine_results([results, *more]), dated_path("results", "report")
    else:
        loaded, usual = load_results(results), results if results.is_dir() else results.parent
    page = write_report(loaded, out or usual)
    print_sections(loaded)
    print_text(f"The report is {page}")
