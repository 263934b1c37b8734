from pathlib import Path
from typing import Annotated

import typer

from verify.cli import options
from verify.cli.output import working


def command(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS.json", help="As --out or --json wrote it.")
    ],
    out: options.OutFolder = None,
    figures: options.Figures = None,
) -> None:
    """Rebuild the report from stored results.

    Without --out, it is written beside them.
    """
    from verify.reporting.folder import report

    with working():
        page = report(results, out, figures or ())
    typer.echo(f"Report: {page}")
