"""Reads a library's statuses from its vendor's header."""

import re
import subprocess
import tempfile
from typing import NamedTuple

# End markers move, and their old numbers become real errors. CL_BUILD_* are a program's states.
NOT_STATUSES = re.compile(
    r"ncclNumResults|CU_FILE_IO_MAX_ERROR|CLFFT_ENDSTATUS|\w+_(FORCE_INT|SENTINEL|_COUNT|MAX_VALUE)"
    r"|CL_BUILD_(NONE|ERROR|IN_PROGRESS)|CL_\w+_LIST_END_\w+"
)


class Library(NamedTuple):
    constant: str
    name: str
    header: str
    success: str
    type: str
    guard: str


class Status(NamedTuple):
    code: int
    name: str


def declared_names(library: Library, preprocessed: str) -> list[str]:
    _, is_macro, later = preprocessed.partition(f"#define {library.success} ")
    if is_macro:
        return [library.success, *re.findall(r"^#define (CL_\w+) -\d+$", later, re.M)]
    code = re.sub(r"^#.*", "", preprocessed, flags=re.M)
    bodies = re.findall(r"\benum\b[^{};]*\{([^}]*)\}", code)
    body = next(body for body in bodies if re.search(rf"\b{library.success}\b", body))
    return re.findall(r"(?:^|,)\s*(\w+)", re.sub(r'"[^"]*"', "", body))


def read_header(library: Library, flags: list[str]) -> list[Status]:
    """The header's statuses, as the compiler evaluates them; none if it is not installed."""
    compiler = ["c++", "-w", "-DCL_TARGET_OPENCL_VERSION=300", *flags, "-xc++", "-"]
    headers = [library.header] + ["CL/cl_egl.h"] * (library.constant == "OPENCL")
    source = "".join(f"#if __has_include(<{h}>)\n#include <{h}>\n#endif\n" for h in headers)
    preprocessed = subprocess.check_output([*compiler, "-E", "-dD"], input=source, text=True)
    if library.success not in preprocessed:
        return []
    names = [n for n in declared_names(library, preprocessed) if not NOT_STATUSES.fullmatch(n)]
    prints = "".join(f'__builtin_printf("%d ", (int){name});' for name in names)
    with tempfile.TemporaryDirectory() as folder:
        program = f"{source}int main() {{ {prints} }}"
        subprocess.run([*compiler, "-o", f"{folder}/codes"], input=program, text=True, check=True)
        codes = subprocess.check_output(f"{folder}/codes", text=True).split()
    return [Status(int(code), name) for code, name in zip(codes, names)]
