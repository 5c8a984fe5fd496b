/* formats_cases_test.c: small files, each with one thing that a reader must get right. */
#include "engine/formats/common/fields.h"
#include "tests/support/formats.h"

#define FUNCTION(name, code)                                                                       \
    "\t.text\n\t.type " name ",@function\n" name ":\n" code "\t.size " name ", .-" name "\n"
#define STRING(label, text) "\t.section .rodata\n" label ":\n\t.string \"" text "\"\n"
#define KERNEL(code)                                                                               \
    ".version 8.0\n.address_size 64\n.visible .entry k(.param .u64 k_param_0, .param .u64 "        \
    "k_param_1)\n{\n.reg .b32 %r<9>;\n" code "ret;\n}\n"
#define SHADER(before, code)                                                                       \
    "OpCapability Shader\n" before                                                                 \
    "%int = OpTypeInt 32 1\n%one = OpConstant %int 1\n%fn = OpTypeFunction %int\n%pointer = "      \
    "OpTypePointer Private %int\n%a = OpVariable %pointer Private\n%f = OpFunction %int None "     \
    "%fn\n%10 = OpLabel\n" code "OpReturnValue %11\nOpFunctionEnd\n"
#define MACHINE(module, keys, code)                                                                \
    "--- |\n" module "...\n---\nname: f\n" keys "body: |\n  bb.0:\n" code "...\n"
#define INSTANCE(hash) "_ZN1a1g17h000000000000000" hash "E"
#define INSTANCES                                                                                  \
    FUNCTION(INSTANCE("1"), "movl $1, %eax\nret\n")                                                \
    FUNCTION(INSTANCE("2"), "movl $2, "                                                            \
                            "%eax\nret\n")
#define COUNTERS ".local n.0\n.comm n.0,4,4\n.local n.1\n.comm n.1,4,4\n"
#define LOG(line)                                                                                  \
    ".file 1 \"f.c\"\n" FUNCTION("f", ".loc 1 " line                                               \
                                      " 3\nleaq .LC0(%rip), %rdi\nmovl $12, %esi\ncall log\n")     \
        STRING(".LC0", "f.c")
#define RECORD(label)                                                                              \
    FUNCTION("f", "leaq " label "(%rip), %rdi\nretq\n")                                            \
    STRING(".LC0", "f.c") ".data\n" label ":\n.quad .LC0\n.long 12\n.long 3\n"
#define SASS_CALL(offset)                                                                          \
    ".elftype @\"ET_EXEC\"\n.section .nv.constant4,\"a\"\n.nv.constant4:\n.dword vprintf\n.dword " \
    "__assertfail\n"                                                                               \
    ".section .text.k,\"ax\"\nk:\nMOV R0, " offset " ;\nIMAD.MOV.U32 R8, RZ, RZ, 0xc ;\n"          \
    "LDC.64 R2, c[0x4][R0] ;\nCALL.ABS.NOINC R2 ;\nEXIT ;\n"

typedef struct {
    const char *name, *path, *text, *old, *new;
    Status status;
} Edit;

static const Edit edits[] = {
    {"a string behind a label", "x.s",
     FUNCTION("f", "leaq .LC0(%rip), %rax\nret\n") STRING(".LC0", "a#b;c"), ";c", ";d",
     STATUS_CHANGED},
    {"a comment of any kind", "x.s",
     FUNCTION("f", "movl $1, /* A */ %eax #A\n/* A\nA */ ret // A\n"), "A", "B", STATUS_SAME},
    {"a second statement on a line", "x.s", FUNCTION("f", "movl $1, %eax; incl %eax\nret\n"),
     "incl", "decl", STATUS_CHANGED},
    {"an immediate after a hash", "x.s", FUNCTION("f", "mov w0, #5\nret\n"), "#5", "#6",
     STATUS_CHANGED},
    {"alignment", "x.s",
     ".p2align 4\n"
     "f:\nmovl $1, %eax\nret\n",
     "align 4", "align 5", STATUS_FACTS},
    {"linkage", "x.s", ".globl f\n" FUNCTION("f", "retq\n"), ".globl", ".weak", STATUS_CHANGED},
    {"data that nothing names", "x.s", FUNCTION("f", "retq\n") ".section .init_array\n.quad f\n",
     ".quad f", ".quad g", STATUS_CHANGED},
    {"data behind an anchor", "x.s",
     FUNCTION("f", "adrp x0, .LANCHOR0\nret\n") ".section .rodata\n.set .LANCHOR0,. + "
                                                "0\n.LC0:\n.word 1\n.LC1:\n.word 2\n",
     "word 2", "word 3", STATUS_CHANGED},
    {"a constant made writable", "x.s", FUNCTION("f", "retq\n") STRING("s", "x"), ".rodata",
     ".data", STATUS_CHANGED},
    {"an unknown directive", "x.s", FUNCTION("f", ".rept 2\nnop\n.endr\nretq\n"), "rept 2",
     "rept 3", STATUS_CHANGED},
    {"an alias's target", "x.s", INSTANCES "g = " INSTANCE("1") "\n", "= " INSTANCE("1"),
     "= " INSTANCE("2"), STATUS_CHANGED},
    {"an instance's hash", "x.s", FUNCTION("f", "call " INSTANCE("1") "\nret\n") INSTANCES,
     INSTANCE("1"), INSTANCE("3"), STATUS_SAME},
    {"which static is used", "x.s",
     FUNCTION("f", "incl n.0(%rip)\nretq\n") FUNCTION("g", "decl n.1(%rip)\nretq\n") COUNTERS,
     "incl n.0", "incl n.1", STATUS_CHANGED},
    {"a static's number", "x.s",
     FUNCTION("f", "incl n.0(%rip)\nretq\n") FUNCTION("g", "decl n.1(%rip)\nretq\n") COUNTERS,
     "n.0", "n.7", STATUS_SAME},
    {"a C name like Julia's", "x.s", FUNCTION("f", "call j_step_1\nretq\n"), "step_1", "step_2",
     STATUS_CHANGED},
    {"an assertion's line", "x.s", FUNCTION("f", "movl $12, %edx\ncall __assert_fail@PLT\n"), "$12",
     "$13", STATUS_MOVED},
    {"an assertion's path", "x.s",
     FUNCTION("f", "adrp x1, .LC0\nmov w2, #3\nbl __assert_fail\n") STRING(".LC0", "/a/f.c"), "/a/",
     "/b/", STATUS_MOVED},
    {"a lambda in an assertion's function", "x.s",
     FUNCTION("f", "leaq .LC0(%rip), %rcx\ncall __assert_fail\n")
         STRING(".LC0", "g(F) [F = (lambda at a.cpp:6:25)]"),
     ":6:", ":7:", STATUS_MOVED},
    {"a logger's build root", "x.s",
     ".file \"f.c\"\n" FUNCTION("f", "leaq .LC0(%rip), %rdi\ncall log\n") STRING(".LC0", "/a/f.c"),
     "/a/", "/b/", STATUS_MOVED},
    {"the path of another source", "x.s",
     ".file \"g.c\"\n" FUNCTION("f", "leaq .LC0(%rip), %rdi\ncall open\n") STRING(".LC0", "/a/f.c"),
     "/a/", "/b/", STATUS_CHANGED},
    {"merged assertions", "x.s",
     FUNCTION("f",
              "jne .L1\nmovl $12, %edx\njmp .L2\n.L1:\nmovl $20, %edx\n.L2:\ncall __assert_fail\n"),
     "$12", "$13", STATUS_MOVED},
    {"a number that an assertion's line replaces", "x.s",
     FUNCTION("f", "movl $12, %edx\nmovl %edx, (%rdi)\nmovl %ebx, %edx\ncall __assert_fail\n"),
     "$12", "$13", STATUS_CHANGED},
    {"a number that another path uses", "x.s",
     FUNCTION("f", "movl $12, %edx\njne .L1\nmovl %edx, %eax\nret\n.L1:\ncall __assert_fail\n"),
     "$12", "$13", STATUS_CHANGED},
    {"a logger's line", "x.s", LOG("12"), "12", "13", STATUS_MOVED},
    {"a logger's number", "x.s", LOG("9"), "12", "13", STATUS_CHANGED},
    {"a line that is printed as one", "x.s",
     FUNCTION("f", "leaq .LC0(%rip), %rdi\nleaq .LC1(%rip), %rsi\nmovl $12, %edx\ncall printf\n")
         STRING(".LC0", "%s:%d") STRING(".LC1", "f.c"),
     "12", "13", STATUS_MOVED},
    {"an assertion's line on Windows", "x.s",
     ".def f;\n" FUNCTION("f", "movl $12, %r8d\ncallq _wassert\n"), "12", "13", STATUS_MOVED},
    {"an assertion's line in GCN", "x.gcn",
     "k:\ns_add_u32 s2, s2, __assert_fail@rel32@lo+4\nv_dual_mov_b32 v3, 7 :: v_dual_mov_b32 v4, "
     "12\n"
     "s_swappc_b64 s[30:31], s[2:3]\ns_endpgm\n",
     "12", "13", STATUS_MOVED},
    {"an assertion's line in SASS", "x.sass", SASS_CALL("0x8"), "0xc", "0xd", STATUS_MOVED},
    {"another argument in SASS", "x.sass", SASS_CALL("0x0"), "0xc", "0xd", STATUS_CHANGED},
    {"launch bounds in SASS", "x.sass",
     ".section .nv.info.k\n//----- nvinfo : EIATTR_MAX_THREADS\n.word 0x80\n" SASS_CALL("0x0"),
     "0x80", "0x40", STATUS_CHANGED},
    {"a sanitizer's check", "x.s", RECORD(".Lubsan_data1"), "12", "13", STATUS_MOVED},
    {"a record like a sanitizer's", "x.s", RECORD(".LC1"), "12", "13", STATUS_CHANGED},
    {"a function's section", "x.s", ".section .fast,\"ax\"\nf:\nretq\n", ".fast", ".slow",
     STATUS_CHANGED},
    {"a section for each function", "x.s", ".section .text\nf:\nretq\n", ".text", ".text.f",
     STATUS_SAME},
    {"a variable's section", "x.s", ".section .bss.kept\nx:\n.zero 4\n", ".kept", "",
     STATUS_CHANGED},
    {"a weak declaration", "x.s", ".globl g\n" FUNCTION("f", "call g\nretq\n"), ".globl", ".weak",
     STATUS_CHANGED},
    {"a Thumb alias", "x.s", ".eabi_attribute 1, 1\n.thumb_set f,g\n", ",g", ",h", STATUS_CHANGED},
    {"variables named like labels", "x.s",
     FUNCTION("f", "incl L1(%rip)\nretq\n")
         FUNCTION("g", "incl L1(%rip)\nincl L2(%rip)\nretq\n") ".comm L1,4\n.comm L2,4\n",
     "L1(%rip)\nret", "L2(%rip)\nret", STATUS_CHANGED},
    {"a label's number on 32-bit Windows", "x.s",
     "\t.def _f;\n\t.endef\n_f:\njmp LBB0_1\nLBB0_1:\n\tretl\n", "LBB0", "LBB7", STATUS_SAME},
    {"an old kernel descriptor", "x.gcn",
     "k:\n.amd_kernel_code_t\nwavefront_size = 6\n.end_amd_kernel_code_t\ns_endpgm\n", "= 6", "= 5",
     STATUS_CHANGED},
    {"a path that is no source", "x.s",
     FUNCTION("f", "leaq .LC0(%rip), %rdi\ncall log\n") STRING(".LC0", "/a/f.txt"), "/a/", "/b/",
     STATUS_CHANGED},
    {"an assertion's line on RISC-V", "x.s", FUNCTION("f", "li a2, 12\ncall __assert_fail\n"), "12",
     "13", STATUS_MOVED},
    {"another function's argument", "x.s", FUNCTION("f", "movl $12, %edx\ncall report\n"), "$12",
     "$13", STATUS_CHANGED},
    {"a landing pad", "x.s",
     FUNCTION(
         "f",
         ".L1:\ncall g\n.L2:\nretq\n.L3:\nud2\n") ".section .gcc_except_table\n.LLSDA0:\n.uleb128 "
                                                  ".L2-.L1\n.uleb128 .L3-.L1\n",
     "128 .L3", "128 .L2", STATUS_CHANGED},
    {"Mach-O data", "x.s",
     "\t.section\t__TEXT,__text,regular\n_f: ; @f\nadrp x0, l_.str@PAGE\nret\n.section "
     "__TEXT,__cstring\nl_.str:\n.asciz \"a\"\n.zerofill __DATA,__bss,_n,4,2\n",
     "_n,4", "_n,8", STATUS_CHANGED},
    {"a pushed section", "x.s",
     FUNCTION("f", "1: nop\n.pushsection .table,\"a\"\n.long 7\n.popsection\nretq\n"), "long 7",
     "long 8", STATUS_CHANGED},
    {"a PTX parameter", "x.ptx", KERNEL("ld.param.u32 %r1, [k_param_0];\n"), "[k_param_0]",
     "[k_param_1]", STATUS_CHANGED},
    {"a PTX special register", "x.ptx", KERNEL("mov.u32 %r1, %envreg3;\n"), "reg3", "reg4",
     STATUS_CHANGED},
    {"a PTX comment in a statement", "x.ptx", KERNEL("add.s32 %r1, // A;\n%r2, /* A; */ 1;\n"), "A",
     "B", STATUS_SAME},
    {"the count of PTX registers", "x.ptx", KERNEL("mov.u32 %r1, 0;\n"), "<9>", "<19>",
     STATUS_SAME},
    {"a PTX string", "x.ptx", ".global .b8 $str[2] = {104, 0};\n" KERNEL("mov.u64 %r1, $str;\n"),
     "104", "105", STATUS_CHANGED},
    {"a PTX string's number", "x.ptx",
     ".global .b8 $str[2] = {104, 0};\n" KERNEL("mov.u64 %r1, $str;\n"), "$str", "$str$4",
     STATUS_SAME},
    {"a PTX assertion", "x.ptx",
     KERNEL("st.param.b32 [param2], 12;\ncall.uni __assertfail, (param2);\n"), "12", "13",
     STATUS_MOVED},
    {"a PTX assertion's path", "x.ptx",
     ".version 8.0\n.global .align 1 .b8 $str[6] = {47, 97, 46, 99, 117};\n.visible .entry "
     "k()\n{\nmov.u64 %rd1, $str;\nst.param.b64 [param1], %rd1;\ncall.uni __assertfail, "
     "(param2);\nret;\n}\n",
     "97", "98", STATUS_MOVED},
    {"a std::source_location", "x.s",
     FUNCTION("f", "leaq .LC0(%rip), %rdi\ncall log\n") STRING(".LC1", "a.cpp")
         STRING(".LC2", "void f()") ".LC0:\n.quad .LC1\n.quad .LC2\n.long 71\n.long 47\n",
     "71", "72", STATUS_MOVED},
    {"a SASS literal", "x.sass",
     ".elftype @\"ET_EXEC\"\n.section .nv.constant2.k,\"a\"\n.nv.constant2.k:\n/*0000*/ .word "
     "0x1\n.section .text.k,\"ax\"\nk:\n/*0000*/ EXIT ;\n",
     "0x1", "0x2", STATUS_CHANGED},
    {"a SPIR-V constant", "x.spvasm", SHADER("", "%11 = OpIAdd %int %one %one\n"), "%int 1",
     "%int 2", STATUS_CHANGED},
    {"a SPIR-V binding", "x.spvasm", SHADER("OpDecorate %a Binding 0\n", "%11 = OpLoad %int %a\n"),
     "Binding 0", "Binding 1", STATUS_CHANGED},
    {"a SPIR-V fact", "x.spvasm",
     SHADER("OpDecorate %11 NoSignedWrap\n", "%11 = OpIAdd %int %one %one\n"),
     "OpDecorate %11 NoSignedWrap\n", "", STATUS_FACTS},
    {"a SPIR-V position", "x.spvasm",
     SHADER("%s = OpString \"a;\nb\"\n", "OpLine %s 3 4\n%11 = OpLoad %int %a\n"), "3 4", "5 6",
     STATUS_SAME},
    {"a workgroup's size", "x.spvasm",
     SHADER("OpEntryPoint GLCompute %f \"f\"\nOpExecutionMode %f LocalSize 64 1 1\n",
            "%11 = OpLoad %int %a\n"),
     "64", "32", STATUS_CHANGED},
    {"MachineIR's flags", "x.mir", MACHINE("", "", "    %0:gr32 = nsw INC32r killed %1\n"),
     "nsw INC32r killed", "INC32r", STATUS_FACTS},
    {"MachineIR's debug info", "x.mir", MACHINE("", "", "    RET 0\n"), "RET 0",
     "DBG_VALUE %4, $noreg, !9\n    RET 0, debug-instr-number 1, debug-location !DILocation(line: "
     "1, scope: !2)",
     STATUS_SAME},
    {"a class in MachineIR's list", "x.mir",
     MACHINE("", "registers:\n  - { id: 0, class: gr32 }\n", "    %0 = COPY $edi\n"), "gr32",
     "gr64", STATUS_CHANGED},
    {"a stack object's size", "x.mir",
     MACHINE("", "stack:\n  - { id: 0, name: a, size: 4 }\n", "    RET 0\n"), "size: 4", "size: 8",
     STATUS_CHANGED},
    {"a stack object's name", "x.mir",
     MACHINE("", "stack:\n  - { id: 0, name: old, size: 4 }\n", "    PUSH %stack.0.old\n"), "old",
     "new", STATUS_SAME},
    {"a string in MachineIR's module", "x.mir",
     MACHINE("  @.str = private constant [2 x i8] c\"a\\00\"\n", "", "    $rdi = MOV64ri @.str\n"),
     "c\"a", "c\"b", STATUS_CHANGED},
    {"a variable in MachineIR's module", "x.mir",
     MACHINE("  @n = global i32 1, !dbg !0\n", "", "    RET 0\n"), "i32 1", "i32 2",
     STATUS_CHANGED},
    {"an assertion in MachineIR", "x.mir",
     MACHINE("", "",
             "    %0:gr32 = MOV32ri 12\n    $edx = COPY %0\n    CALL64pcrel32 @__assert_fail\n"),
     "12", "13", STATUS_MOVED},
};

static void test_edit(void **state) {
    const Edit *edit = *state;
    const Code before = code_of(edit->path, edit->text);
    const Code after = code_of(edit->path, test_replace(edit->text, edit->old, edit->new));
    assert_string_equal(status_names[code_compare(&before, &after).worst],
                        status_names[edit->status]);
}

typedef struct {
    const char *name, *path, *text, *edges;
} Graph;

static const Graph graphs[] = {
    {"a jump table", "x.s",
     FUNCTION("f",
              "ja .L3\nleaq .L9(%rip), %rcx\njmp *%rax\n.section .rodata\n.L9:\n.long "
              ".L2-.L9\n.long .L1-.L9\n.long .L2-.L9\n.text\n.L1:\nnop\n.L2:\nret\n.L3:\nret\n"),
     "0>4,1 1>3,2 2>3"},
    {"computed gotos", "x.s",
     FUNCTION("f",
              "leaq t.0(%rip), %rcx\n.L1:\nje .L2\njmp *(%rcx)\n.L2:\nret\n") ".data\nt.0:\n.quad "
                                                                              ".L1\n.quad .L2\n",
     "0>1 1>3,2 2>1,3"},
    {"tail calls", "x.s", FUNCTION("f", "jne g\njs .L1\njmp *%rax\n.L1:\njmp h@PLT\n"),
     "0>1 1>3,2"},
    {"numbered labels", "x.s", FUNCTION("f", "pushq %rax\n1: jne 1f\njmp 1b\n1: jne 1b\nret\n"),
     "0>1 1>3,2 2>1 3>3,4"},
    {"a call that never returns", "x.s", FUNCTION("f", "jne .L1\ncallq abort\n.L1:\nretq\n"),
     "0>2,1"},
    {"a cold part", "x.s",
     FUNCTION("f", "jne .L1\nretq\n.section .text.unlikely\n.type "
                   "f.cold,@function\nf.cold:\n.L1:\nud2\n.text\n"),
     "0>2,1"},
    {"AArch64", "x.s",
     FUNCTION("f", "cbz w0, .L2\n.L1:\nadd v0.4s, v0.4s, v1.4s\nb.ne .L1\nbrk #1\n.L2:\nbr x1\n"),
     "0>3,1 1>1,2"},
    {"32-bit Arm", "x.s",
     ".eabi_attribute 1, 1\n" FUNCTION("f", "beq .L1 @ taken\nbx lr\n.L1:\npop {r4, pc}\n"),
     "0>2,1"},
    {"an unknown architecture", "x.s", FUNCTION("f", "li 3, 0\n.L1:\nbdnz .L1\nblr\n"),
     "0>1 1>1,2"},
    {"Julia's bare code", "x.s",
     "\t.text\n; \xe2\x94\x8c @ a.jl:3 within `f`\n\tpush\trbp\nL4:\n\tjne\tL4\n\tret\n",
     "0>1 1>1,2"},
    {"PTX's guards and tables", "x.ptx",
     KERNEL("@%p1 ret;\nT: .branchtargets A, B;\nbrx.idx %r1, T;\nA: trap;\nB:\n"), "0>1 1>2,3"},
    {"labels in PTX's scopes", "x.ptx",
     KERNEL("{ L: @%p1 bra L; }\nnop;\nnop;\n{ L: @%p1 bra L; }\n"), "0>0,1 1>2 2>2,3"},
    {"SASS's offsets", "x.sass",
     "code for sm_80\nFunction : f\n/*0000*/ NOP ;\n/*0010*/ @P0 BRA 0x10 ;\n/*0020*/ @P1 EXIT "
     ";\n/*0030*/ EXIT ;\n/*0040*/ BRA 0x40;\n/*0050*/ NOP;\n......\n",
     "0>1 1>1,2 2>3"},
    {"a SPIR-V switch", "x.spvasm",
     SHADER("", "OpSelectionMerge %13 None\nOpSwitch %one %13 1 %12\n%12 = OpLabel\nOpBranch "
                "%13\n%13 = OpLabel\n"),
     "0>2,1 1>2"},
    {"MachineIR without successors", "x.mir",
     MACHINE(
         "", "",
         "    G_BRCOND %0, %bb.5\n  bb.1:\n    G_BR %bb.1\n  bb.5:\n    %1 = G_PHI %0, %bb.0\n"),
     "0>2,1 1>1"},
};

static void test_graph(void **state) {
    const Graph *graph = *state;
    const Code code = code_of(graph->path, graph->text);
    const Listed *function = code.items;
    while (function->item.kind != ITEM_FUNCTION)
        function++;
    assert_string_equal(listing_edges(&function->listing), graph->edges);
}

typedef struct {
    const char *message, *path, *text;
    uint32_t line;
} Mistake;

static const Mistake mistakes[] = {
    {"the file ends within the statement", "x.ptx", ".address_size 64\n.global .b8 a[2] = {1,\n",
     2},
    {"before the .end_amdhsa_kernel", "x.gcn", "k:\ns_endpgm\n.amdhsa_kernel k\n", 3},
    {"before the .end_amdgpu_metadata", "x.gcn", "k:\ns_endpgm\n.amdgpu_metadata\n---\n", 3},
    {"%11 is defined twice", "x.spvasm", SHADER("", "%11 = OpUndef %int\n%11 = OpUndef %int\n"),
     10},
    {"expected an instruction", "x.spvasm", "OpCapability Shader\nhello\n", 2},
    {"is an entry point, but no function", "x.spvasm", "OpEntryPoint Kernel %k \"k\"\n", 1},
    {"expected PTX, but found the byte 0x9c", "x.ptx", "q\n\x9c\x01;\n", 2},
    {"expected MachineIR, but found the byte 0x01", "x.mir", "q\n\x01\x9c\n", 2},
    {"there is no block bb.7", "x.mir", MACHINE("", "", "    G_BR %bb.7\n"), 7},
    {"the block bb.0 is defined twice", "x.mir", MACHINE("", "", "  bb.0:\n"), 7},
};

static void test_mistake(void **state) {
    const Mistake *mistake = *state;
    Code code;
    Error error;
    assert_false(code_try(test_arena(), mistake->path, mistake->text, &code, &error));
    assert_contains(error.message, mistake->message);
    assert_int_equal(error.line, mistake->line);
}

static void test_machine_positions(void **state) {
    (void)state;
    const Code code =
        code_of("x.mir", MACHINE("  define void @f() {\n    ret void\n  }\n"
                                 "  !0 = !DIFile(filename: \"f.c\", directory: \"/\")\n"
                                 "  !1 = distinct !DISubprogram(name: \"f\", file: !0, line: 3)\n"
                                 "  !2 = !DILocation(line: 4, column: 9, scope: !1)\n",
                                 "", "    RET 0, debug-location !2\n"));
    const Listing *listing = &code.items[0].listing;
    assert_int_equal(listing->statements[0].place, 0);
    assert_int_equal(listing->places[0].line, 4);
    assert_text_equal(listing->scopes[0].file, "f.c");
}

static void test_prefix_belongs_to_its_function(void **state) {
    (void)state;
    const char *text = ".file \"f.c\"\n.text\n.LPFE1:\nnop\n.type f,@function\nf:\nretq\n";
    const Code before = code_of("x.s", text),
               after = code_of("x.s", test_replace(text, "nop", "int3"));
    assert_int_equal(before.count, 1);
    assert_text_equal(code_compare(&before, &after).changed, "f");
}

static void test_word_lists(void **state) {
    (void)state;
    const char *list = "x# .cfi_* setfield! #* mov";
    const char *const among[] = {"x12", ".cfi_offset", "setfield!", "# note", "mov"};
    const char *const others[] = {"", "x", "x1y", "setfield", "field!", "ov", "movl", "12"};
    for (size_t i = 0; i < COUNT_OF(among); i++)
        assert_true(word_in(text_of(among[i]), list));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(word_in(text_of(others[i]), list));
}

static void test_renamed_function_keeps_its_hashes(void **state) {
    (void)state;
    const Code code = code_of("x.s", FUNCTION("f", "call f\nretq\n") FUNCTION("g", "call g\nretq\n")
                                         FUNCTION("h", "call g\nretq\n"));
    assert_int_equal(status_of_hashes(&code.items[0].hashes, &code.items[1].hashes), STATUS_SAME);
    assert_int_equal(status_of_hashes(&code.items[1].hashes, &code.items[2].hashes),
                     STATUS_CHANGED);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_machine_positions),
                                       cmocka_unit_test(test_word_lists),
                                       cmocka_unit_test(test_prefix_belongs_to_its_function),
                                       cmocka_unit_test(test_renamed_function_keeps_its_hashes)};
    return RUN_ROWS(test_edit, edits) + RUN_ROWS(test_graph, graphs) +
           RUN_ROWS(test_mistake, mistakes) + cmocka_run_group_tests(tests, NULL, NULL);
}
