"""The command line: arguments and printing. Each command imports its work late, so that help is quick."""

import gc
import io
import os
import pkgutil
import sys
from importlib import import_module

import click

from xladdin.cli.group import cli, message_for
from xladdin.errors import UserError, explain

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def main() -> None:
    """Run a command. A mistake of the user's gets one line and exit status 2."""
    gc.set_threshold(200_000)  # A class is many small objects that all stay in use, so frequent searches find nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would take time from our own processes.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(cli(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return
    except click.UsageError as error:
        message = f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'xladdin'} --help`."
    except UserError as error:
        message = message_for(error)
    except OSError as error:
        message = explain(error)
    except click.Abort:
        click.echo("Stopped. Run the command again to finish.", err=True)
        sys.exit(130)
    finally:
        gc.freeze()  # Or Python would search all of them once more as it exits.
    click.echo(f"Error: {' '.join(message.splitlines())}", err=True)
    sys.exit(2)
