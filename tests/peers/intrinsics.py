#!/usr/bin/env python3
"""intrinsics.py TABLE SEED: prints a module that calls each intrinsic on random operands.

A row of the table is "NAME: RESULT <- OPERAND; OPERAND". An operand is a type. After it, "in A..B"
bounds its lanes, and "= A..B" or "= A|B" makes it an immediate. A pointer leads into one buffer.
Each call prints a line with its name, its result and a sum of the buffer. NaNs all print alike.
"""
import random
import re
import struct
import sys

ROUNDS = 8
BUFFER_SIZE = 512
FLOATS = {"half", "float", "double", "x86_fp80", "fp128"}
PRELUDE = f"""target triple = "x86_64-unknown-linux-gnu"
@buffer = global [{BUFFER_SIZE} x i8] zeroinitializer, align 64
@word = constant [6 x i8] c" %llx\\00"
@text = constant [4 x i8] c"\\0A%s\\00"
declare i32 @printf(ptr, ...)
define void @show(i64 %word) noinline {{
  call i32 (ptr, ...) @printf(ptr @word, i64 %word)
  ret void
}}
define void @start(ptr %name) noinline {{
entry:
  call i32 (ptr, ...) @printf(ptr @text, ptr %name)
  br label %fill
fill:
  %at = phi i64 [0, %entry], [%next, %fill]
  %byte = getelementptr i8, ptr @buffer, i64 %at
  %value = trunc i64 %at to i8
  store volatile i8 %value, ptr %byte
  %next = add i64 %at, 1
  %more = icmp ult i64 %next, {BUFFER_SIZE}
  br i1 %more, label %fill, label %done
done:
  ret void
}}
define void @show_buffer() noinline {{
entry:
  br label %add
add:
  %at = phi i64 [0, %entry], [%next, %add]
  %sum = phi i64 [0, %entry], [%total, %add]
  %byte = getelementptr i8, ptr @buffer, i64 %at
  %value = load volatile i64, ptr %byte
  %scaled = mul i64 %sum, 31
  %total = add i64 %scaled, %value
  %next = add i64 %at, 8
  %more = icmp ult i64 %next, {BUFFER_SIZE}
  br i1 %more, label %add, label %done
done:
  call void @show(i64 %total)
  ret void
}}
attributes #0 = {{ noinline "target-cpu"="haswell" }}
"""


def lanes_of(type: str) -> tuple[int, str]:
    """The number of lanes, or 0 for a scalar, and their type."""
    match = re.fullmatch(r"<(\d+) x (\w+)>", type)
    return (int(match[1]), match[2]) if match else (0, type)


def pick(choices: str) -> int:
    if ".." in choices:
        return random.randint(*map(int, choices.split("..")))
    return int(random.choice(choices.split("|")))


def random_integer(bits: int) -> int:
    edge = 1 << (bits - 1)
    return random.choice([0, -1, edge - 1, -edge] + [random.randrange(-edge, edge)] * 6)


def random_double(bounds: str) -> float:
    if bounds:
        return pick(bounds) + random.choice([0, 0.5, random.random()])
    special = random.choice([0.0, -0.0, float("inf"), float("nan"), 2.5, -3.5, 3e9])
    return random.choice([special] + [random.uniform(-1, 1), random.uniform(-99, 99)] * 2)


class Call:
    """The statements of a function that makes one call."""

    def __init__(self, module: list[str]) -> None:
        self.module = module
        self.lines: list[str] = []

    def add(self, instruction: str) -> str:
        self.lines.append(f"  %v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def load(self, type: str, lanes: list[str]) -> str:
        """Through memory, so that the compiler cannot fold the call."""
        count, lane_type = lanes_of(type)
        constant = f"<{', '.join(f'{lane_type} {lane}' for lane in lanes)}>" if count else lanes[0]
        self.module.append(f"@g{len(self.module)} = global {type} {constant}, align 64")
        return self.add(f"load volatile {type}, ptr @g{len(self.module) - 1}")

    def real(self, type: str, bounds: str) -> str:
        count, lane_type = lanes_of(type)
        doubles = type.replace(lane_type, "double")
        bits = [struct.pack(">d", random_double(bounds)).hex() for _ in range(count or 1)]
        value = self.load(doubles, ["0x" + lane for lane in bits])
        if lane_type in ("half", "float"):
            return self.add(f"fptrunc {doubles} {value} to {type}")
        if lane_type == "double":
            return value
        wide = self.add(f"fpext {doubles} {value} to {type}")
        three = self.add(f"sitofp i32 {self.load('i32', ['3'])} to {type}")
        return self.add(f"fdiv {type} {wide}, {three}")  # which fills the whole fraction

    def operand(self, written: str) -> str:
        type, _, immediate = written.partition(" = ")
        type, _, bounds = type.partition(" in ")
        count, lane_type = lanes_of(type)
        if immediate:
            return f"{type} {pick(immediate)}"
        if lane_type in FLOATS:
            return f"{type} {self.real(type, bounds)}"
        if lane_type == "ptr":
            offsets = type.replace("ptr", "i64")
            value = self.load(offsets, [str(4 * pick("32..40")) for _ in range(count or 1)])
            return f"{type} {self.add(f'getelementptr i8, ptr @buffer, {offsets} {value}')}"
        bits = int(lane_type[1:])
        lanes = [pick(bounds) if bounds else random_integer(bits) for _ in range(count or 1)]
        return f"{type} {self.load(type, [str(lane) for lane in lanes])}"

    def show(self, type: str, value: str) -> None:
        count, lane_type = lanes_of(type)
        if type.startswith("{"):
            for index, member in enumerate(type[1:-1].split(", ")):
                self.show(member, self.add(f"extractvalue {type} {value}, {index}"))
        elif count:
            for lane in range(count):
                self.show(lane_type, self.add(f"extractelement {type} {value}, i32 {lane}"))
        elif type in FLOATS:
            widths = {"half": "i16", "float": "i32", "double": "i64", "x86_fp80": "i80"}
            integer = widths.get(type, "i128")
            is_nan = self.add(f"fcmp uno {type} {value}, {value}")
            bits = self.add(f"bitcast {type} {value} to {integer}")
            self.show(integer, self.add(f"select i1 {is_nan}, {integer} -1, {integer} {bits}"))
        elif int(type[1:]) > 64:
            high = self.add(f"lshr {type} {value}, 64")
            for part in (high, value):
                self.show("i64", self.add(f"trunc {type} {part} to i64"))
        else:
            word = value if type == "i64" else self.add(f"zext {type} {value} to i64")
            self.lines.append(f"  call void @show(i64 {word})")


def add_call(module: list[str], row: str) -> str:
    name, _, signature = row.partition(": ")
    result, _, operands = signature.partition(" <-")
    call = Call(module)
    arguments = [call.operand(operand.strip()) for operand in operands.split(";") if operand]
    instruction = f"call {result} @llvm.{name}({', '.join(arguments)})"
    if result == "void":
        call.lines += ["  " + instruction, "  call void @show_buffer()"]
    else:
        call.show(result, call.add(instruction))
    number = len(module)
    module.append(f'@name{number} = constant [{len(name) + 1} x i8] c"{name}\\00"')
    head = [f"define void @f{number}() #0 {{", f"  call void @start(ptr @name{number})"]
    module.append("\n".join([*head, *call.lines, "  ret void\n}"]))
    return f"  call void @f{number}()"


def main() -> None:
    random.seed(int(sys.argv[2]))
    module = [PRELUDE]
    with open(sys.argv[1], encoding="utf-8") as table:
        calls = [add_call(module, row.strip()) for row in table for _ in range(ROUNDS)]
    print("\n".join([*module, "define i32 @main() {", *calls, "  ret i32 0\n}"]))


main()
