"""The container's entry point: `tactful ci`, or the command that its arguments give."""

import os
import sys

from tactful.app.cli import console

# The action's inputs arrive as variables. An empty one means its default.
INPUTS = {
    "INPUT_POLICY": "--policy",
    "INPUT_REPORT_DIR": "--report-dir",
    "INPUT_ENDPOINT": "--endpoint",
}

if __name__ == "__main__":
    options = [f"{option}={value}" for name, option in INPUTS.items() if (value := os.getenv(name))]
    console(sys.argv[1:] or ["ci", *options])
