#!/usr/bin/env python3
"""strides.py IRLENS SCRATCH SEED KERNELS: checks predicted strides against the kernels' meaning.

Each kernel stores at an index that is a random expression. clang makes IR and PTX of it, and nvcc
PTX where it is installed. Here the expression is evaluated on all 32 lanes of several warps.
"""
import json
import pathlib
import random
import shutil
import subprocess
import sys

PRELUDE = pathlib.Path(__file__).parent.parent / "data/gpu/prelude.h"
LEAVES = ["tx"] * 5 + ["ty", "bx", "width", "n", "i", "(bx * width + tx)", "(tx & 31)"]


def expression(dice, depth):
    """C and Python agree on it, as no part is negative or reaches 2^31."""
    if depth == 0 or dice.random() < 0.15:
        return dice.choice(LEAVES)
    left = expression(dice, depth - 1)
    small = dice.choice([1, 2, 3, 4, 5, 8, 16, 31, 32, 33, 64])
    return dice.choice([
        f"({left} + {expression(dice, depth - 1)})", f"({left} + {expression(dice, depth - 1)})",
        f"({left} * {small})", f"({left} << {small % 4})", f"({left} >> {small % 7})",
        f"({left} & {small})", f"({left} & {small * 2 - 1})", f"({left} | {small})",
        f"({left} ^ {small})", f"({left} % {small})", f"({left} / {small})",
        f"({left} * n)", f"({left} + {small})", f"(4095 - ({left} & 4095))",
        f"({left} ^ {expression(dice, depth - 1)})", f"PICK(n & 1, {left}, {dice.choice(LEAVES)})",
        f"PICK(tx & 2, {left}, {dice.choice(LEAVES)})"])


def kernel(name, index, dice):
    kind, space = dice.choice(["int", "unsigned"]), dice.choice(["out", "tile"])
    return f"""extern "C" __global__ void {name}(float *out, {kind} n, {kind} rounds) {{
    extern __shared__ float tile[];
    const {kind} tx = threadIdx.x, ty = threadIdx.y, bx = blockIdx.x, width = blockDim.x;
#pragma unroll 1
    for ({kind} i = 0; i < rounds; i++)
        ((volatile float *){space})[{index}] = i;
}}
"""


def requests(index, dice):
    code = compile(index.replace("/", "//"), "index", "eval")
    for _ in range(40):
        width = 32 * dice.randrange(1, 9)
        first = 32 * dice.randrange(width // 32)
        names = {"ty": dice.randrange(4), "bx": dice.randrange(9), "width": width,
                 "n": dice.randrange(1, 12), "i": dice.randrange(70),
                 "PICK": lambda condition, then, otherwise: then if condition else otherwise}
        yield [4 * eval(code, dict(names, tx=first + lane)) for lane in range(32)]


def holds(access, addresses):
    distances = [address - addresses[0] for address in addresses]
    if access["spread"] in ("uniform", "stride"):
        return distances == [lane * access.get("stride", 0) for lane in range(32)]
    if access["spread"] != "pattern":
        return True
    if "sectors" in access:
        return access["sectors"] == len({(one - min(addresses)) // 32 for one in addresses})
    banks = [word // 4 % 32 for word in set(addresses)]
    return access["bank_conflict"] == max(banks.count(bank) for bank in banks)


def compile_all(source):
    clang = ["clang-22", "-O2", "-w", "-S", "--cuda-device-only", "--offload-arch=sm_80",
             "-nocudainc", "-nocudalib", source]
    commands = {"clang.ll": clang + ["-emit-llvm"], "clang.ptx": clang}
    if shutil.which("nvcc"):
        commands["nvcc.ptx"] = ["nvcc", "-w", "-ptx", "-arch=sm_80", source]
    for name, command in commands.items():
        subprocess.run(command + ["-o", source.with_name(name)], check=True)
        yield source.with_name(name)


def main():
    irlens, scratch, seed, count = sys.argv[1:]
    dice = random.Random(seed)
    indexes = {f"k{number}": expression(dice, 3) for number in range(int(count))}
    source = pathlib.Path(scratch, "strides.cu")
    source.write_text(f'#include "{PRELUDE.resolve()}"\n#define PICK(c, a, b) ((c) ? (a) : (b))\n' +
                      "".join(kernel(name, index, dice) for name, index in indexes.items()))
    failed = False
    for path in compile_all(source):
        found = json.loads(subprocess.check_output([irlens, "analyze", path, "--json"]))
        known = 0
        for function in found["functions"]:
            index = indexes[function["name"]]
            stores = [access for access in function["accesses"] if access["operation"] == "store"]
            if len(stores) != 1:  # each of several copies serves only some of the arguments
                continue
            known += stores[0]["spread"] != "unknown"
            if not all(holds(stores[0], addresses) for addresses in requests(index, dice)):
                print(f"{path.name}: wrong for {function['name']}, {index}: {stores[0]}")
                failed = True
        print(f"{path.name}: {known} of {len(indexes)} predicted")
        failed |= 2 * known < len(indexes)
    return int(failed)


sys.exit(main())
