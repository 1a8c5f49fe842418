#!/usr/bin/python3
"""Runs the %%warpstep magic in a real IPython kernel. It needs Debian's Python, which has one."""

import base64
import html
import json
import os
import re
import tempfile
import zlib
from pathlib import Path

from jupyter_client.manager import KernelManager

MODULE = Path("web/notebook/warpstep.py").resolve()
PROGRAM = """#include <cstdio>
#include "amount.h"
__global__ void count(int *total) { *total += AMOUNT; }
int main(int argc, char **argv) {
    int *total;
    cudaMallocManaged(&total, 4);
    *total = 0;
    count<<<1, THREADS>>>(total);
    cudaDeviceSynchronize();
    printf("%d %s <b>\\n", *total, argv[argc - 1]);
}
"""


def run(client, code):
    shown = {"stdout": "", "stderr": "", "html": ""}

    def keep(message):
        content = message["content"]
        if message["msg_type"] == "stream":
            shown[content["name"]] += content["text"]
        elif message["msg_type"] == "display_data":
            shown["html"] += content["data"]["text/html"]

    client.execute_interactive(code, output_hook=keep, timeout=240)
    return shown


def data_of(frame):
    page = html.unescape(re.search('srcdoc="([^"]*)"', frame)[1])
    packed = re.search('<script id="data"[^>]*>([^<]*)<', page)[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def a_cell_shows_its_output_and_its_replay(client):
    shown = run(client, "%%warpstep -DTHREADS=1 -- 'two words'\n" + PROGRAM)
    assert shown["stdout"] == "7 two words <b>\n", shown
    assert shown["stderr"] == "", shown
    assert data_of(shown["html"])["clips"][0]["heading"] == "count<<<1,1>>>"


def a_finding_names_the_line_of_the_cell(client):
    shown = run(client, "%%warpstep mine.cu -DTHREADS=2\n" + PROGRAM)
    assert "error[race]" in shown["stderr"] and "--> mine.cu:4:" in shown["stderr"], shown
    assert data_of(shown["html"])["findings"][0]["locations"][0]["line"] == 4


def a_cell_that_does_not_compile_shows_only_why(client):
    shown = run(client, "%%warpstep\nint main() { return missing; }\n")
    assert shown["stderr"].startswith("cell.cu:2:") and not shown["html"], shown
    assert "No closing quotation" in run(client, "%%warpstep -- 'open\n" + PROGRAM)["stderr"]


def main():
    os.environ["WARPSTEP"] = os.path.abspath(os.environ.get("WARPSTEP", "build/warpstep"))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(IPYTHONDIR=folder, JUPYTER_RUNTIME_DIR=folder)
        os.environ.update(PYDEVD_DISABLE_FILE_VALIDATION="1")
        Path(folder, "amount.h").write_text("#define AMOUNT 7\n")
        manager = KernelManager(transport="ipc", ip=f"{folder}/kernel")
        manager.start_kernel(cwd=folder)
        try:
            client = manager.client()
            client.start_channels()
            client.wait_for_ready(timeout=240)
            run(client, f'%run "{MODULE}"')
            for test in (
                a_cell_shows_its_output_and_its_replay,
                a_finding_names_the_line_of_the_cell,
                a_cell_that_does_not_compile_shows_only_why,
            ):
                test(client)
                print(f"[       OK ] {test.__name__}")
        finally:
            manager.shutdown_kernel(now=True)


main()
