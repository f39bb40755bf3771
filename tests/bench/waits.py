"""A model of what a passing thread pays: it follows the SASS in order, and counts waits for memory."""

import re
from functools import cache
from typing import NamedTuple


class Cost(NamedTuple):
    waits: int
    instructions: int


class Instruction(NamedTuple):
    is_guarded: bool
    opcode: str
    operands: str


def parse(listing: str) -> tuple[list[Instruction], dict[str, int]]:
    code: list[Instruction] = []
    labels: dict[str, int] = {}
    for line in listing.splitlines():
        if label := re.fullmatch(r"(\.L\w+):", line):
            labels[label[1]] = len(code)
        elif found := re.match(r"\s+/\*[0-9a-f]+\*/\s+(@\S+\s+)?([A-Z][\w.]*)\s*([^;]*);", line):
            has_condition = bool(found[1]) or found[2] == "BRA.DIV" or bool(found[2].startswith("BRA") and re.match(r"!?U?P\d", found[3]))
            is_jump = found[2].startswith("CALL") and ".L_" in found[3]  # how ptxas leaves some long loops
            code.append(Instruction(has_condition, "BRA" if is_jump else found[2], found[3]))
    return code, labels


def passing_cost(listing: str, trips: int) -> Cost:
    """A loop runs `trips` times. Any other branch is taken only if that avoids a failure."""
    code, labels = parse(listing)

    def target(branch: Instruction) -> int:
        return labels[re.findall(r"\.L\w+", branch.operands)[0]]

    def successors(at: int) -> list[int]:
        each = code[at]
        jump = [target(each)] if each.opcode.startswith("BRA") else []
        reads_record = "STRONG.SYS" in each.opcode  # the first thing that a failed guard does
        ends = reads_record or each.opcode.startswith(("BRA", "EXIT", "CALL", "BPT"))
        return jump + [at + 1] * (each.is_guarded or not ends)

    @cache
    def reachable(start: int) -> set[int]:
        seen, waiting = {start}, [start]
        while waiting:
            new = set(successors(waiting.pop())) - seen
            seen |= new
            waiting += new
        return seen

    def fails(start: int) -> bool:
        """Whether every path from here ends in a call, a trap or a record."""
        return all(code[at].opcode != "EXIT" for at in reachable(start))

    def is_always_true_test(start: int, bypass: int) -> bool:
        """Whether the code at `start` only branches to a failure or to `bypass`, as cuvet's assert does."""
        end = next(at for at in range(start, len(code)) if successors(at) != [at + 1])
        accesses_memory = any(each.opcode.startswith(("LDG", "STG")) for each in code[start:end])
        return not accesses_memory and {way if not fails(way) else None for way in successors(end)} == {bypass, None}

    loading: set[int] = set()
    turns: dict[int, int] = {}
    at = waits = instructions = 0
    while True:
        each = code[at]
        instructions += 1
        registers = [int(number) for number in re.findall(r"\bR(\d+)", each.operands)]
        if loading.intersection(registers):
            waits += 1
            loading.clear()  # the loads that were in flight have overlapped
        if each.opcode.startswith("LDG"):
            loading.update(range(registers[0], registers[0] + (4 if ".128" in each.opcode else 2 if ".64" in each.opcode else 1)))
        if each.opcode == "EXIT" and (not each.is_guarded or fails(at + 1)):
            return Cost(waits, instructions)
        ways = [way for way in successors(at) if not fails(way)] if each.opcode.startswith("BRA") else [at + 1]
        if len(ways) == 2 and is_always_true_test(ways[1], ways[0]):
            ways.pop()
        staying = [way for way in ways if at in reachable(way)] if len(ways) == 2 else []
        if len(staying) == 1:  # the test at a loop's end
            turns[at] = turns.get(at, 0) + 1
            at = next(way for way in ways if (way in staying) == (turns[at] < trips))
        else:
            at = ways[-1]
        if instructions > 100000:
            raise ValueError("the model cannot find the loop's end")
