#!/usr/bin/python3
"""Runs the blocks marked `sh` in a checkout's README and docs, with the wafersim on the PATH.

The blocks of one page run in order, in a folder of their own that holds a copy of scenarios/.
"""

import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

root = pathlib.Path(sys.argv[1])
count = 0
for page in sorted([*root.glob("*.md"), *root.glob("docs/*.md")]):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(root / "scenarios", f"{folder}/scenarios")
        for block in re.findall(r"^```sh\n(.*?)^```$", page.read_text(), re.M | re.S):
            count += 1
            done = subprocess.run(["bash", "-euxo", "pipefail", "-c", block], cwd=folder, text=True,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, timeout=120)
            if done.returncode != 0:
                sys.exit(f"{page}: exit status {done.returncode}\n{done.stderr}")
assert count > 0
print(f"{count} blocks of commands ran")
