#!/usr/bin/env python3
"""Compares each kernel's SASS under cuvet's assert with its SASS under the native assert.

As a command, `parity.py ARCHITECTURE SOURCE...` prints each regression of the default assert.
"""

import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

from common import HERE, table
from device import Kernel, build, write_lines_header
from waits import passing_cost

FORMS = {
    "no check": ["-DFORM_none"],
    "native": ["-DFORM_native"],
    "`assert`": ["-DFORM_assert"],
    "`assert` after `<cassert>`": ["-DFORM_cassert"],
    "call-free `assert`": ["-DFORM_assert", "-DCUVET_CALL_FREE"],
}
SOURCES = ["coalesced.cu", "indexing.cu", "serving.cu", "kernels.cu"]
ARCHITECTURES = ["sm_80", "sm_90a", "sm_100"]
TRIP_COUNT = 8


class Metrics(NamedTuple):
    stall_count: int
    executed_count: int  # the instructions of a passing thread
    load_count: int  # in the code, so it shows how far the loops are unrolled
    atom_count: int  # atomics that wait for a result, unlike RED
    stack_size: int
    code_size: int  # instructions, without the handler's


def get_metrics(kernel: Kernel) -> Metrics:
    code = re.split(r"^\$\S+:$", kernel.listing, flags=re.M)[0]
    cost = passing_cost(kernel.listing, TRIP_COUNT)
    load_count, atom_count = (len(re.findall(rf" {opcode}\b", code)) for opcode in ("LDG", "ATOMG?"))
    return Metrics(cost.waits, cost.instructions, load_count, atom_count, kernel.stack, kernel.own)


def find_regressions(cuvet: Metrics, native: Metrics) -> list[str]:
    differences = [
        ("load stalls", cuvet.stall_count, native.stall_count, cuvet.stall_count > native.stall_count),
        ("unrolled loads", cuvet.load_count, native.load_count, cuvet.load_count < native.load_count),
        ("`ATOM`", cuvet.atom_count, native.atom_count, cuvet.atom_count > native.atom_count),
        ("stack bytes", cuvet.stack_size, native.stack_size, cuvet.stack_size > native.stack_size),
    ]
    return [f"{name}: {own} against {other}" for name, own, other, is_worse in differences if is_worse]


def build_all(directory: Path, architecture: str, forms: list[str], sources: list[str]) -> dict[str, dict[str, Metrics]]:
    """Returns each kernel's metrics, by form and by the kernel's name."""
    write_lines_header(directory)

    def build_one(case: tuple[str, str]) -> dict[str, Kernel]:
        form, source = case
        flags = [f"-arch={architecture}", "-DFOR_THE_MODEL", f"-I{directory}", *FORMS[form]]
        return build(HERE / source, flags, directory / f"{source}{''.join(FORMS[form])}")

    cases = list(product(forms, sources))
    metrics: dict[str, dict[str, Metrics]] = {form: {} for form in forms}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for (form, _), kernels in zip(cases, pool.map(build_one, cases)):
            metrics[form] |= {name: get_metrics(kernel) for name, kernel in kernels.items()}
    return metrics


def measure(directory: Path) -> None:
    summary, regressions = [], []
    forms = ["`assert`", "call-free `assert`"]
    for architecture in ARCHITECTURES:
        metrics = build_all(directory, architecture, ["no check", "native", *forms], SOURCES)
        bare = metrics["no check"]
        native = {name: kernel for name, kernel in metrics["native"].items() if kernel != bare[name]}  # wgmma is for Hopper
        unrolled = [name for name in native if re.search(r", 8>$|_\d\d+$", name)]
        for form in forms:
            own = metrics[form]
            worse = {name: find_regressions(own[name], native[name]) for name in native}
            regressions += [[architecture, form, f"`{name}`", "; ".join(found)] for name, found in worse.items() if found]
            executed = [own[name].executed_count / native[name].executed_count for name in native]
            added = [(own[name].code_size - bare[name].code_size) / (native[name].code_size - bare[name].code_size) for name in unrolled]
            worse_count = sum(map(bool, worse.values()))
            summary.append([architecture, form, len(native), worse_count, format_range(executed), format_range(added)])
    header = ["", "", "kernels", "worse than native", "instructions executed", "code added to unrolled kernels"]
    table("cuvet's assert beside the native one; ratios are the median and the maximum", header, summary)
    table("Kernels that are worse than with the native assert", ["", "", "kernel", "difference"], regressions)


def format_range(ratios: list[float]) -> str:
    return f"{sorted(ratios)[len(ratios) // 2]:.2f}, {max(ratios):.2f}"


def print_regressions(architecture: str, sources: list[str]) -> None:
    forms = ["`assert`", "`assert` after `<cassert>`"]
    with tempfile.TemporaryDirectory() as directory:
        metrics = build_all(Path(directory), architecture, ["native", *forms], sources)
    for form, (name, native) in product(forms, metrics["native"].items()):
        for regression in find_regressions(metrics[form][name], native):
            print(f"{form}, {name}: {regression}")
    print(f"{len(metrics['native'])} kernels compared")


if __name__ == "__main__":
    print_regressions(sys.argv[1], sys.argv[2:])
