from pathlib import Path

import click

from scmsweep.cli.output import show
from scmsweep.errors import InputError


@click.command("init", short_help="Write a commented sweep file to start from.")
@click.argument("file", metavar="[SWEEP.toml]", default="sweep.toml")
def command(file: str) -> None:
    """Write a sweep file that lists every setting with its default. It overwrites nothing."""
    from scmsweep.configuration.template import sweep_template
    from scmsweep.storage.folder import save_file
    from scmsweep.text.commands import command as spelt

    if Path(file).is_file():
        raise InputError(f"{file} exists already. Give another name.")
    save_file(file, sweep_template().encode())
    show([f"Wrote {file}. Set its path and label, and then: {spelt('run', file)}"])
