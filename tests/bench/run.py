#!/usr/bin/env python3
"""Measures cuvet beside the usual macros, and prints Markdown. Arguments name the parts to run."""

import sys
import tempfile
from pathlib import Path

import device
import host
import indexing
import parity

PARTS = {
    "parity": parity.measure,
    "device": device.measure,
    "indexing": indexing.measure,
    "cubins": indexing.measure_cubins,
    "sites": host.measure_sites,
    "builds": host.measure_builds,
    "programs": host.measure_programs,
    "calls": host.measure_calls,
}


def main(names: list[str]) -> None:
    if not PARTS.keys() >= set(names):
        sys.exit(f"the parts are: {' '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as folder:
        for name in names or PARTS:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
