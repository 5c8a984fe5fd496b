/* format.h: the kinds of compiler output, and what irlens can do with each. Code outside
 * engine/formats asks these questions and never compares a format's name. How a format is read is
 * in engine/formats/reader.h. */
#pragma once

#include "engine/base/buffer.h"

typedef struct {
    const char *name;              /* "llvm", as the store and JSON spell it */
    const char *extension;         /* "ll" */
    const char *bitcode_extension; /* "bc"; NULL if there is only text */
    bool runs_in_vm;               /* cases can run on it */
    bool has_remarks;              /* the x.opt.yaml beside it is about this code */
    bool has_ptxas_figures;        /* the x.ptxas.txt beside it is about this code */
    bool marks_vectorized_loops;   /* the vectorizer leaves its mark on each loop that it made */
    bool infers_types;             /* its values have the types that a dynamic language inferred */
    bool is_disassembled;          /* reading it takes a tool, which may not always be there */
} Format;

/* Each has a folder and a NAME_reader in engine/formats. Where a file's content and extension
 * leave a tie, the earlier row wins. */
#define FORMATS(X)                                                                                 \
    X(llvm, .extension = "ll", .bitcode_extension = "bc", .runs_in_vm = true, .has_remarks = true, \
      .marks_vectorized_loops = true)                                                              \
    X(mir, .extension = "mir")                                                                     \
    X(julia, .extension = "jlir", .infers_types = true)                                            \
    X(spirv, .extension = "spvasm")                                                                \
    X(ptx, .extension = "ptx", .has_ptxas_figures = true)                                          \
    X(sass, .extension = "sass")                                                                   \
    X(gcn, .extension = "gcn")                                                                     \
    X(binary, .extension = "objdump", .is_disassembled = true)                                     \
    X(asm, .extension = "s")

#define FORMAT_AS_DECLARATION(name, ...) extern const Format name##_format;
FORMATS(FORMAT_AS_DECLARATION)

/* Of a file that is unreadable. Its name is empty, and nothing can be done with it. */
extern const Format unknown_format;

/* Both give &unknown_format if there is none. An extension may be in either case. */
const Format *format_named(Text name);
const Format *format_of_extension(Text extension);
void formats_list_extensions(Buffer *out); /* for messages */
