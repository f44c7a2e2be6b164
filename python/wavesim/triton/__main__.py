"""`python -m wavesim.triton script.py`: runs a script, unchanged, with wavesim as Triton's driver."""

import argparse
import os
import runpy
import sys

from .._native import Error
from ._settings import add_flags, report_folder, start


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m wavesim.triton", description="Run a Triton script without a GPU.")
    add_flags(parser.add_argument, prefix="")
    parser.add_argument("-m", dest="is_module", action="store_true", help="SCRIPT is the name of a module")
    parser.add_argument("script", metavar="SCRIPT")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...", help="the script's own arguments")
    flags = parser.parse_args(arguments)
    if not flags.is_module and not os.path.exists(flags.script):
        parser.error(f"{flags.script}: no such file")
    report = report_folder(flags)
    try:
        session = start(flags, report)
    except (Error, ImportError) as error:
        parser.error(str(error))

    sys.argv = [flags.script, *flags.arguments]
    try:
        if flags.is_module:
            runpy.run_module(flags.script, run_name="__main__", alter_sys=True)
        else:
            sys.path[0] = os.path.dirname(os.path.abspath(flags.script))
            runpy.run_path(os.path.abspath(flags.script), run_name="__main__")
    finally:
        session.close()
        sys.stdout.flush()
        print(session.summary() or "wavesim: no Triton kernel was launched", file=sys.stderr)
        if report:
            print(f"The report is in {os.path.join(report, 'index.html')}", file=sys.stderr)


if __name__ == "__main__":
    main()
