#!/usr/bin/env python3
"""Count the integer constants that LLVM's ipsccp proves, and how many of them irlens does.

usage: count_constants.py IRLENS FILE...

Each FILE is LLVM IR at -O0. It loses optnone and goes through mem2reg. For LLVM's count, each
integer result is passed to an external function, and the arguments that become literals are
counted. The status is 1 if irlens has another value for any, or proves less than 95% of them.
"""
import json
import re
import subprocess
import sys
import tempfile
from typing import Any

NAME = r'"[^"]*"|[-\w.$]+'


def opt(passes: str, module: str) -> str:
    return subprocess.run(["opt-22", "-S", f"-passes={passes}"], input=module, text=True,
                          check=True, capture_output=True).stdout


def analyze(irlens: str, module: str) -> dict[tuple[str, str], Any]:
    """The values of all functions, by function and name."""
    with tempfile.NamedTemporaryFile("w", suffix=".ll") as file:
        file.write(module)
        file.flush()
        answer = subprocess.run([irlens, "analyze", file.name, "--only", "lattice", "--json"],
                                check=True, capture_output=True).stdout
    return {(function["name"], value["name"]): value
            for function in json.loads(answer)["functions"] for value in function["values"]}


def add_probes(module: str, values: dict[tuple[str, str], Any]) -> tuple[str, list[Any]]:
    """The module with a numbered call for each integer result, and the values so numbered."""
    lines: list[str] = []
    waiting: list[str] = []
    probed: list[Any] = []
    function = ""
    for line in module.splitlines():
        if header := re.match(f"define .*?@({NAME})\\(", line):
            function = header[1].strip('"')
        if not re.search(r" = (phi|landingpad) |^ +(cleanup|catch|filter)\b", line):
            lines += waiting
            waiting = []
        lines.append(line)
        if result := re.match(f"  %({NAME}) = (?!invoke|callbr)", line):
            value = values[function, result[1].strip('"')]
            if re.fullmatch(r"i\d+", value["type"]):
                waiting.append(f"  call void (...) @probe(i32 {len(probed)}, "
                               f"{value['type']} %{result[1]})")
                probed.append({**value, "function": function})
    return "\n".join(lines + ["declare void @probe(...)", ""]), probed


def compare(irlens: str, path: str) -> tuple[int, int, int, int]:
    """LLVM's constants, those of them that irlens proves, all of irlens's, and contradictions."""
    with open(path, encoding="utf-8") as file:
        module = opt("mem2reg", file.read().replace(" optnone", ""))
    with_probes, probed = add_probes(module, analyze(irlens, module))
    literals = re.findall(r"@probe\(i32 (\d+), i\d+ (-?\d+|true|false)\)",
                          opt("ipsccp", with_probes))
    shared = contradictions = 0
    for number, literal in literals:
        value = probed[int(number)]
        fact = value["lattice"]
        if fact["kind"] != "constant":
            print(f"{path}: {value['function']}: %{value['name']} is {literal}, "
                  f"but only {fact['kind']} {fact['text']}", file=sys.stderr)
        elif fact["text"] == {"true": "1", "false": "0"}.get(literal, literal):
            shared += 1
        else:
            contradictions += 1
    own = sum(value["lattice"]["kind"] == "constant" for value in probed)
    return len(literals), shared, own, contradictions


def main() -> int:
    counts = [compare(sys.argv[1], path) for path in sys.argv[2:]]
    theirs, shared, own, contradictions = map(sum, zip(*counts))
    print(f"LLVM proves {theirs} constants; irlens proves {shared} of them and {own} in all, "
          f"and contradicts {contradictions}")
    return 0 if theirs and not contradictions and shared >= 0.95 * theirs else 1


if __name__ == "__main__":
    sys.exit(main())
