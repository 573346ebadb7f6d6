from pathlib import Path

import click

from scmsweep.cli import options
from scmsweep.cli.output import note, show, show_json
from scmsweep.errors import InputError


@click.command("report", short_help="Write one HTML page about a run, a model or a comparison.")
@click.argument("folder", metavar="RUN_OR_DIR")
@click.option("--by", metavar="SELECTOR", help="As in select. By default, what run leads with.")
@click.option("--learner", metavar="NAME", help="Choose among this learner's classifiers only.")
@click.option("--out", metavar="F.html", help="By default NAME-report.html, after the folder.")
@options.as_json
def command(
    folder: str, by: str | None, learner: str | None, out: str | None, as_json: bool
) -> None:
    """Write one self-contained page: the model, its promise, a form that scores a case, and then
    the search. For a comparison, its tables and figures. A card or a model file may be given too,
    and has no search to show.

    If the model holds rows of your data, so does the page.
    """
    from scmsweep.report import make_page
    from scmsweep.results.summary import saved
    from scmsweep.storage.folder import save_file

    if out is not None and "://" in out:
        raise InputError("--out must be a local file, not a URI. Upload the page afterwards.")
    name = _folder_name(folder)
    page = make_page(folder, name, by, learner)
    file, content = (
        out or f"{name.removesuffix('.toml').removesuffix('.json')}-report.html",
        page.html.encode(),
    )
    save_file(file, content, mark=b"<!DOCTYPE html>")
    if page.data_rows:
        note([saved(file, page.data_rows)])
    if as_json:
        show_json(
            {
                "report": file,
                "bytes": len(content),
                "figures": page.figures,
                "data_rows": page.data_rows,
            }
        )
    else:
        show([file])


def _folder_name(folder: str) -> str:
    if "://" not in folder:
        return Path(folder).expanduser().resolve().name
    # A URI may hold keys before an @, and options after a ?.
    return Path(folder.partition("?")[0].rpartition("@")[2]).name
