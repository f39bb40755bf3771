"""What asserts add to kernels: instructions, registers and stack."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import HERE, INCLUDE, run, table

FORMS = {
    "no check": ["-DFORM_none"],
    "bare trap": ["-DFORM_trap"],
    "native `assert`": ["-DFORM_native"],
    "inline `printf`": ["-DFORM_printf"],
    "cuvet `assert`": ["-DFORM_assert"],
    "after `<cassert>`": ["-DFORM_cassert"],
    "`_CMP`": ["-DFORM_cmp"],
    "`_MSG`": ["-DFORM_msg"],
    "call-free `assert`": ["-DFORM_assert", "-DCUVET_CALL_FREE"],
    "call-free `_CMP`": ["-DFORM_cmp", "-DCUVET_CALL_FREE"],
    "call-free `_MSG`": ["-DFORM_msg", "-DCUVET_CALL_FREE"],
}
KERNELS = "elementwise_1 wgmma_1 gather_20 reduction_21 stencil_27 gemm_34 gather_100 gather_500 distinct_100".split()
HOPPER = "-gencode=arch=compute_90a,code=sm_90a"


@dataclass
class Kernel:
    own: int  # instructions, less those of the routines that it calls
    total: int
    registers: int
    stack: int
    serialized: bool
    listing: str


def count_instructions(listing: str) -> int:
    return len(re.findall(r"^\s+/\*[0-9a-f]+\*/\s+(?!NOP)\S", listing, re.M))


def build(source: Path, flags: list[str], cubin: Path) -> dict[str, Kernel]:
    log = run("nvcc", INCLUDE, *flags, "-Xptxas=-v", "-cubin", source, "-o", cubin)
    kernels = {}
    for name, listing in re.findall(r"^\.text\.(\w+):$(.*?)(?=^//---|\Z)", run("nvdisasm", "-c", cubin), re.M | re.S):
        usage = re.search(rf"properties for {name}\n\s+(\d+) bytes stack.*\n.*Used (\d+) registers", log)
        assert usage, log
        own = count_instructions(re.split(r"^\$\S+:$", listing, flags=re.M)[0])
        serialized = "C7510" in log  # the note names the callee, and only one kernel has wgmma
        # A kernel's name is as its source has it, such as gather_20 or gather<long, 8>.
        kernels[re.findall(r"(\w+(?:<.*>)?)(?:\(|$)", run("c++filt", name).strip())[0]] = Kernel(own, count_instructions(listing), int(usage[2]), int(usage[1]), serialized, listing)
    return kernels


def added(kernel: Kernel, bare: Kernel) -> str:
    routine = kernel.total - kernel.own
    return f"{kernel.own - bare.total}" + (f" + {routine}" if routine else "")


def single_assert(folder: Path) -> None:
    source = folder / "single.cu"
    source.write_text(
        f'#include "{HERE}/forms.h"\n'
        'extern "C" __global__ void k(float *y, int n) { CHECK((int)threadIdx.x, <, n); y[threadIdx.x] = 1; }\n'
    )
    totals = {form: build(source, [HOPPER, *flags], folder / "single.cubin")["k"].total for form, flags in FORMS.items()}
    bare = totals.pop("no check")
    table("SASS that a file's only assert adds", list(totals), [[total - bare for total in totals.values()]])


def write_lines_header(directory: Path) -> None:
    (directory / "lines.h").write_text("".join(f"OWN_LINE({k})\n" for k in range(100)))


def measure(folder: Path) -> None:
    write_lines_header(folder)
    forms = {form: [*flags, f"-I{folder}", "-DFOR_HOPPER"] for form, flags in FORMS.items()}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        cubins = [folder / f"{index}.cubin" for index in range(len(forms))]
        for_hopper = [[HOPPER, *flags] for flags in forms.values()]
        built = dict(zip(forms, pool.map(build, [HERE / "kernels.cu"] * len(forms), for_hopper, cubins)))

    bare = built["no check"]
    table(
        "SASS added: in the kernel + in the shared routine",
        ["", *KERNELS],
        [[form, *(added(each[k], bare[k]) for k in KERNELS)] for form, each in built.items() if each is not bare],
    )
    single_assert(folder)
    table(
        "Registers, the largest stack frame, and whether ptxas serializes wgmma",
        ["", *KERNELS, "stack bytes", "C7510"],
        [
            [
                form,
                *(each[k].registers for k in KERNELS),
                max(each[k].stack for k in KERNELS),
                "yes" if each["wgmma_1"].serialized else "no",
            ]
            for form, each in built.items()
        ],
    )
