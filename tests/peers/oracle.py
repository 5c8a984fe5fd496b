#!/usr/bin/env python3
"""oracle.py IRLENS SCRATCH SEED EDITS: llc judges whether an edit changes the code.

An edit is a compiler flag, or a change to the text of a module. Only those that llc accepts count.
Wherever llc's output differs in more than labels, `irlens diff` must end with status 1.
"""
import pathlib
import random
import re
import subprocess
import sys

SOURCES = sorted((pathlib.Path(__file__).parent.parent / "data/oracle").iterdir())
COMMON_FLAGS = """-O0 -O1 -Os -Oz -O3 -g -fno-pic -fpic -fPIC -fpie -fno-plt -fcommon -ffast-math
    -fno-math-errno -ffp-contract=off -ffp-contract=fast -fwrapv -ftrapv -fno-strict-aliasing
    -fstack-protector-all -fstack-clash-protection -fno-omit-frame-pointer -fno-jump-tables
    -fno-asynchronous-unwind-tables -fno-exceptions -fno-rtti -fvisibility=hidden -fno-builtin
    -fvisibility=protected -fno-semantic-interposition -fsemantic-interposition -funsigned-char
    -ftls-model=initial-exec -ftls-model=local-exec -falign-functions=64 -falign-loops=32 -pg
    -fpatchable-function-entry=2 -fshort-wchar -fshort-enums -fno-optimize-sibling-calls
    -fno-direct-access-external-data -fdirect-access-external-data -finstrument-functions
    -ftrivial-auto-var-init=zero -fzero-call-used-regs=all -fsanitize=kcfi -fxray-instrument
    -fsanitize=undefined -fsanitize=address -fsanitize=thread -fsplit-stack -mstackrealign
    -fsanitize-coverage=trace-pc-guard -fno-threadsafe-statics -fno-use-cxa-atexit -flto
    -fdenormal-fp-math=preserve-sign -fmerge-all-constants -frounding-math -fprofile-generate
    -fkeep-static-consts -ffunction-sections -fno-zero-initialized-in-bss""".split()
TARGET_FLAGS = {
    "x86_64-linux-gnu": """-mavx2 -march=znver3 -mtune=atom -mcmodel=large -mcmodel=medium
        -mno-red-zone -fcf-protection=full -fcf-protection=return -mretpoline -mfentry
        -mfunction-return=thunk-extern -mstack-alignment=32 -mskip-rax-setup -mharden-sls=all
        -mindirect-branch-cs-prefix -mstack-protector-guard=global -mprefer-vector-width=512""",
    "aarch64-linux-gnu": """-mcpu=neoverse-v1 -mbranch-protection=standard -mcmodel=tiny
        -mbranch-protection=bti -mno-outline-atomics -mstrict-align -ffixed-x18 -moutline""",
    "riscv64-linux-gnu": """-mabi=lp64 -march=rv64gcv -mcmodel=medany -mno-relax -msave-restore
        -msmall-data-limit=16 -mtls-dialect=desc""",
    "armv7-linux-gnueabihf": "-mthumb -mfloat-abi=soft -mlong-calls -mno-movt -fropi",
    "i686-linux-gnu": "-mregparm=3 -msse2 -freg-struct-return -malign-double",
    "x86_64-pc-windows-msvc": "-mguard=cf -mno-stack-arg-probe -mstack-probe-size=8192",
    "powerpc64le-linux-gnu": "-mcpu=pwr10 -mcmodel=large -mabi=ieeelongdouble",
    "wasm32": "-msimd128 -mtail-call -matomics -fwasm-exceptions",
}
# A word may be replaced by another of its row, or dropped.
SIBLINGS = [row.split() for row in """
    private internal weak weak_odr linkonce linkonce_odr common extern_weak available_externally
    dso_local dso_preemptable hidden protected dllimport dllexport
    unnamed_addr local_unnamed_addr externally_initialized
    global constant
    thread_local thread_local(localdynamic) thread_local(initialexec) thread_local(localexec)
    any exactmatch largest nodeduplicate samesize
    fastcc coldcc preserve_mostcc tailcc swiftcc
    signext zeroext inreg noundef nonnull noalias returned nest swiftself
    tail notail musttail
    nounwind noreturn cold hot minsize optsize naked nonlazybind noredzone uwtable ssp sspreq
    returns_twice nocf_check nobuiltin builtin convergent noinline nomerge strictfp willreturn
    nsw nuw exact disjoint nneg inbounds samesign
    fast nnan ninf nsz arcp contract reassoc afn
    monotonic acquire release acq_rel seq_cst unordered
    volatile atomic weak sideeffect alignstack
    eq ne slt sle sgt sge ult ule ugt uge oeq olt ogt une
    add sub mul and or xor shl lshr ashr sdiv udiv srem urem xchg
    fadd fsub fmul fdiv
    zext sext sitofp uitofp
    null undef poison zeroinitializer true false
    i8 i16 i32 i64 float double
    cleanup catch""".strip().splitlines()]
TRAILERS = [', section ".other"', ", align 128", ', partition "part"', ', code_model "large"',
            ", no_sanitize_address", ", !nontemporal !{i32 1}", ", !invariant.load !{}",
            ", !unpredictable !{}", ", !absolute_symbol !{i64 0, i64 256}", ", !exclude !{}",
            ', !prof !{!"branch_weights", i32 1, i32 900}', ', !pcsections !{!"marks"}']
HEADER_TRAILERS = ['section ".other"', "align 128", "prefix i32 7", "prologue i8 144", "comdat",
                   'gc "shadow-stack"', '"frame-pointer"="all"', "!kcfi_type !{i32 5}",
                   '!section_prefix !{!"section_prefix", !"hot"}', "alignstack(64)"]
TOKEN = re.compile(r'"[^"]*"|[@%!#$]?[\w.]+(?:\((?:local|initial)\w+\))?')


def run(command, text=None):
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)
    return done.stdout if done.returncode == 0 else None


def sort_phi(match):
    inputs = re.findall(r"\[ [^\[\]]* \]", match[2])
    return match[1] + ", ".join(sorted(inputs, key=lambda pair: pair.rsplit(",")[-1]))


def in_canonical_order(module):
    pattern = re.compile(r"^define .*?^}\n", re.M | re.S)
    functions = sorted(pattern.findall(module), key=lambda text: re.search(r"@[^(]+", text)[0])
    module = pattern.sub("", module) + "".join(functions)
    return re.sub(r"(= phi [^\[\n]*)(\[ [^\[\]]* \](?:, \[ [^\[\]]* \])*)", sort_phi, module)


def machine_code(module):
    """What llc makes of it, with its labels numbered afresh; None if LLVM refuses it."""
    module = re.sub(r"^!llvm.ident = .*", "", module, flags=re.M)  # the compiler's name
    module = run(["opt-22", "-S", "-strip-debug"], module)
    code = module and run(["llc-22", "-asm-verbose=false"], in_canonical_order(module))
    if not code:
        return None
    code = re.sub(r"^\s*\.file\s.*\n", "", code, flags=re.M)
    labels = {}
    return re.sub(r"\.L[\w.$]+", lambda match: f".L{labels.setdefault(match[0], len(labels))}",
                  code)


def other_token(dice, token, tokens):
    rows = [row for row in SIBLINGS if token in row]
    if rows:
        return dice.choice(dice.choice(rows) + [""])
    if token.isdigit():
        return str(dice.choice([0, 1, 2, int(token) + 1, int(token) * 2]))
    if token[0] in '@%!#$"':
        return dice.choice([other for other in tokens if other[0] == token[0]])
    return ""


def edit_text(dice, module):
    lines = module.splitlines()
    # Half of the edits go to what lies outside the bodies, which has the fewer lines.
    outside = dice.random() < 0.5
    at = dice.choice([number for number, line in enumerate(lines)
                      if line and line[0] != ";" and outside != line.startswith(" ")])
    line = lines[at]
    match = dice.choice(list(TOKEN.finditer(line)) or [None])
    kind = dice.randrange(10)
    if kind == 0 or not match:
        del lines[at]
    elif kind == 1 and line.startswith(" "):
        lines[at - 1:at + 1] = line, lines[at - 1]
    elif kind <= 2 and line.endswith("{"):
        lines[at] = f"{line[:-1]}{dice.choice(HEADER_TRAILERS)} {{"
    elif kind <= 2:
        lines[at] += dice.choice(TRAILERS)
    elif kind <= 5:
        lines[at] = f"{line[:match.end()]} {dice.choice(dice.choice(SIBLINGS))}{line[match.end():]}"
    else:
        token = other_token(dice, match[0], TOKEN.findall(module))
        lines[at] = line[:match.start()] + token + line[match.end():]
    return "\n".join(lines) + "\n", f"{line}\n    to {' '.join(lines[at:at + 1])}"


def compile_source(source, flags):
    return run(["clang-22", "-w", "-O2", "-S", "-emit-llvm", "-o", "-", *flags, str(source)])


def edits(dice):
    """Yields (description, module before, its code, module after) without end."""
    while True:
        source = dice.choice(SOURCES)
        target = dice.choice(list(TARGET_FLAGS))
        choices = COMMON_FLAGS + TARGET_FLAGS[target].split() * 3
        flags = [f"--target={target}", *dice.sample(choices, dice.randrange(3))]
        before = compile_source(source, flags)
        code = before and machine_code(before)
        if not code:
            continue
        where = f"{source.name} {' '.join(flags)}"
        for flag in dice.sample(choices, 3):
            yield f"{where}: {flag}", before, code, compile_source(source, flags + [flag])
        # A sanitizer's records hold source positions, which may change.
        for _ in range(0 if "sanitize" in where else 30):
            after, change = edit_text(dice, before)
            yield f"{where}: {change}", before, code, after


def main():
    irlens, scratch, seed, wanted = sys.argv[1:]
    paths = [pathlib.Path(scratch, name) for name in ("before.ll", "after.ll")]
    accepted = changed = missed = 0
    for description, before, code, after in edits(random.Random(seed)):
        edited_code = after and after != before and machine_code(after)
        if not edited_code:
            continue
        accepted += 1
        if edited_code != code:
            changed += 1
            paths[0].write_text(before)
            paths[1].write_text(after)
            done = subprocess.run([irlens, "diff", "--stat", *paths], capture_output=True)
            if done.returncode != 1:
                missed += 1
                print(f"status {done.returncode}: {description}", done.stderr.decode(), flush=True)
        if accepted == int(wanted):
            break
    print(f"{accepted} edits, {changed} changed the code, {missed} missed")
    return 1 if missed or not changed else 0


sys.exit(main())
