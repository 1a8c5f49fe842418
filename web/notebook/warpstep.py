"""The %%warpstep cell magic: runs a cell of CUDA or HIP, and shows its output, findings and replay.

Load it with `%run PATH/warpstep.py`, or with `%load_ext warpstep` if its folder is on sys.path.
"""

import html
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from IPython.core.error import UsageError
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

FRAME_HEIGHT = 680
SOURCE_EXTENSIONS = (".cu", ".hip", ".cpp")


def find_command() -> str:
    """$WARPSTEP; else the program that this file was built or installed with; else PATH's."""
    resources = Path(__file__).resolve().parent.parent.parent
    beside = [resources / "build" / "warpstep", resources.parent.parent / "bin" / "warpstep"]
    for name in [os.environ.get("WARPSTEP", ""), *map(str, beside), "warpstep"]:
        command = shutil.which(name)
        if command:
            return command
    raise UsageError("warpstep is not on PATH. Install it, or name it in $WARPSTEP.")


def show_page(page: Path) -> None:
    """The page goes into the notebook itself, so it is still there when the notebook is shared."""
    frame = (
        f'<iframe title="warpstep replay" sandbox="allow-scripts allow-downloads" width="100%" '
        f'height="{FRAME_HEIGHT}" style="border: 0" '
        f'srcdoc="{html.escape(page.read_text(encoding="utf-8"))}"></iframe>'
    )
    display({"text/html": frame, "text/plain": "(a replay, for a browser)"}, raw=True)


def warpstep(line: str, cell: str) -> None:
    """Runs the cell as a program: %%warpstep [NAME.cu] [OPTIONS] [-- ARGS]

    The options are those of `warpstep replay`. A name that ends in .hip makes the cell HIP.
    """
    try:
        options = shlex.split(line)
    except ValueError as error:
        raise UsageError(f"%%warpstep cannot read its options: {error}") from None
    is_named = options and options[0].endswith(SOURCE_EXTENSIONS) and options[0][0] != "-"
    name = Path(options.pop(0)).name if is_named else "cell.cu"
    with tempfile.TemporaryDirectory(prefix="warpstep-") as folder:
        source, page = Path(folder, name), Path(folder, "replay.html")
        # The magic is the cell's first line, so line numbers are those that the notebook shows.
        source.write_text("\n" + cell, encoding="utf-8")
        result = subprocess.run(
            [find_command(), "replay", str(source), "-I", ".", "-o", str(page), *options],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        messages = [each for each in result.stderr.splitlines(True) if str(page) not in each]
        print(result.stdout.replace(folder + os.sep, ""), end="", flush=True)
        print("".join(messages).replace(folder + os.sep, ""), end="", file=sys.stderr, flush=True)
        if page.exists():
            show_page(page)


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.register_magic_function(warpstep, "cell")


if __name__ == "__main__":
    load_ipython_extension(get_ipython())
