#!/usr/bin/env python3
"""least_times.py PROGRAM...: prints each program's least CPU time, in seconds, a line each.

The programs take turns, so that a busy moment of the machine does not fall on one alone.
"""
import os
import subprocess
import sys

LEAST_ROUNDS = 9
LEAST_SECONDS = 1.0  # for each program, so that short ones get more rounds


def cpu_time(program: str) -> float:
    with subprocess.Popen([program], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{program} failed")
    return usage.ru_utime + usage.ru_stime


programs = sys.argv[1:]
rounds: list[list[float]] = []
while len(rounds) < LEAST_ROUNDS or sum(map(sum, rounds)) < LEAST_SECONDS * len(programs):
    rounds.append([cpu_time(program) for program in programs])
for times in zip(*rounds):
    print(f"{min(times):.6f}")
