#!/usr/bin/env python3
"""Turns the lines of timing.cu, on stdin, into Markdown tables of ratios, with the worst rows first."""

import sys
from statistics import median

from common import table

NO_CHECK, NATIVE = "no check", "native `assert`"
OTHER_BASELINES = ["bare trap", "inline `printf`", "error flag"]
WORST_ROW_COUNT = 5

# The microseconds of a launch, by form.
Times = dict[str, float]
# By kernel and workload.
Section = dict[tuple[str, str], Times]


def read_sections() -> dict[str, Section]:
    sections: dict[str, Section] = {}
    for line in sys.stdin:
        section, kernel, workload, form, microseconds = line.rstrip("\n").split("\t")
        sections.setdefault(section, {}).setdefault((kernel, workload), {})[form] = float(microseconds)
    return sections


def get_cuvet_forms(times: Times) -> list[str]:
    return [form for form in times if form not in [NO_CHECK, NATIVE, *OTHER_BASELINES]]


def print_summary(rows: Section) -> None:
    summary, worst_rows = [], []
    for form in dict.fromkeys(form for times in rows.values() for form in get_cuvet_forms(times)):
        own_rows = [(key, times) for key, times in rows.items() if form in times]
        own_rows.sort(key=lambda row: -row[1][form] / row[1][NATIVE])
        to_native = [times[form] / times[NATIVE] for _, times in own_rows]
        to_no_check = [times[form] / times[NO_CHECK] for _, times in own_rows]
        added = [(t[form] - t[NO_CHECK]) / (t[NATIVE] - t[NO_CHECK]) for _, t in own_rows if t[NATIVE] > 1.1 * t[NO_CHECK]]
        ratios = [median(to_no_check), to_native[-1], median(to_native), to_native[0]]
        slower_count = sum(ratio > 1.05 for ratio in to_native)
        summary.append([form, len(own_rows), slower_count, *(f"{ratio:.2f}" for ratio in ratios), f"{median(added):.2f}" if added else "-"])
        for key, times in own_rows[:WORST_ROW_COUNT]:
            worst_rows.append([form, *key, f"{times[form]:.2f}", *(f"{times[form] / times[base]:.2f}" for base in (NO_CHECK, NATIVE))])
    header = ["check", "rows", "over 5% slower than native", "median / no check", "best / native", "median / native", "worst / native", "median added time / native's"]
    table("Summary", header, summary)
    print("\nThe last column covers the rows in which the native assert adds more than 10%.")
    table("The worst rows of each check", ["check", "kernel", "work", "microseconds", "/ no check", "/ native"], worst_rows)


def print_section(title: str, rows: Section) -> None:
    forms = [form for form in next(iter(rows.values())) if form != NO_CHECK]
    worst_first = sorted(rows.items(), key=lambda row: -max((row[1][form] / row[1][NATIVE] for form in get_cuvet_forms(row[1])), default=0))
    cells = [
        [*key, f"{times[NO_CHECK]:.2f}", *(f"{times[form] / times[NO_CHECK]:.2f}, {times[form] / times[NATIVE]:.2f}" for form in forms)]
        for key, times in worst_first
    ]
    table(title, ["kernel", "work", "no check, microseconds", *forms], cells)


def main() -> None:
    sections = read_sections()
    rows = {key: times for section in sections.values() for key, times in section.items() if NATIVE in times}
    if not any(times[NO_CHECK] for times in rows.values()):
        print(f"Not measured: the device gave no times. {len(rows)} rows ran, and passed their checks.")
        return
    print("Each time is the median of 5 replays of a graph, for one launch. It includes the time of an empty kernel.")
    print("After the summary and the worst rows, a cell gives the ratio to no check, and then to the native assert.")
    print_summary(rows)
    for title, section in sections.items():
        print_section(title, section)


if __name__ == "__main__":
    main()
