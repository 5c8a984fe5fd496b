#define VALUE 5
    .data
    .globl marker
marker:
    .long VALUE
    .section .note.GNU-stack, "", %progbits
