"""What the benchmark's parts share."""

import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = f"-I{HERE.parent.parent / 'include'}"
COMPILERS = {
    "C": ["cc", "-xc", "-O2", INCLUDE],
    "C++": ["c++", "-xc++", "-O2", INCLUDE],
    "nvcc": ["nvcc", "-x", "cu", "-O2", INCLUDE],
}


def run(*command: object) -> str:
    """Returns stdout and stderr together, and ends the benchmark if the command fails."""
    words = [str(word) for word in command]
    result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{result.stdout}")
    return result.stdout


def table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(str(cell) for cell in row), "|", flush=True)
