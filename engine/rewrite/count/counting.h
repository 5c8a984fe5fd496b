/* counting.h: what the parts of counting share. The module's text is added to as instrumenter.h
 * describes, and the plan is made on the way. */
#pragma once

#include "engine/cost/library.h"
#include "engine/cost/plan.h"
#include "engine/cost/simulator.h"
#include "engine/model/count_plan.h"
#include "engine/rewrite/instrument/instrumenter.h"

typedef struct {
    Instrumenter splicer;   /* has the arena, the module and the output */
    const char *to_counter; /* the type of a pointer to a counter, in the module's dialect */
    bool only_steps;        /* nothing is tallied or simulated */
    CountPlan plan;
    uint32_t *rows;    /* by global, its number in the library's table, or TABLE_NONE until asked */
    uint32_t *symbols; /* by global, its symbol in the plan or UINT32_MAX */
    HandleMap owners;  /* by the node of a location, a scope or a file, its WorkOwner */
    Interner imports;  /* the allocators that the added code names and the module does not */
    HandleVector import_symbols; /* theirs in the plan */
} Counting;

/* The function that is being counted. */
typedef struct {
    Counting *counting;
    const LlvmFunction *body;
    CountedFunction plan;
    uint32_t debug_records_passed;
    WorkOwner *owners; /* by statement */
    CostPlan costs;
    uint32_t next_site;
    uint32_t *last_splits; /* by block: the last site that splits it, or TABLE_NONE */
} FunctionCounting;

/* ---- blocks.c: the code that counts a function's calls and edges. */

void counting_add_function(Counting *counting, const LlvmFunction *body);
uint32_t counting_symbol(Counting *counting, const LlvmGlobal *global);
/* Adds code that adds amount, an i64 value, to one of the function's counters. */
void counting_add_to(FunctionCounting *function, uint32_t counter, const char *amount);

/* ---- values.c: values for the added code. Each gives a value's name, or a constant. */

const char *value_compute(FunctionCounting *function, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
const char *value_of_operand(const FunctionCounting *function, const LlvmInstruction *instruction,
                             uint32_t operand);
/* These two give an i64, for an integer or a pointer. */
const char *word_of_operand(FunctionCounting *function, const LlvmInstruction *instruction,
                            uint32_t operand);
const char *word_of_result(FunctionCounting *function, const LlvmInstruction *call);

/* ---- sites.c: calls of the simulator. */

/* Sets last_splits. The part of a block after a site that splits it is %irlens.after.SITE. */
void sites_find_splits(Arena *arena, FunctionCounting *function);
/* For the statement's sites, if it has any. Statements come in order. */
void sites_add_before(FunctionCounting *function, StatementId statement);

/* ---- tallies.c: calls of the library, and how much each allocates or handles. */

/* NULL if the library's table lacks it. */
const LibraryFunction *tallies_find_row(Counting *counting, const LlvmGlobal *callee);
/* Each adds what is to be tallied there, if anything, to the plan and the code. */
void tallies_add_before(FunctionCounting *function, const LlvmInstruction *call, WorkOwner owner);
void tallies_add_after(FunctionCounting *function, const LlvmInstruction *call);
void tallies_declare_imports(Counting *counting);

/* ---- owners.c: which code is a test framework's. */

WorkOwner owner_of_symbol(Text symbol);
WorkOwner owner_of_function(Counting *counting, const LlvmFunction *function);
WorkOwner owner_of_location(Counting *counting, uint32_t location);

/* ---- support.c: the counters, and the globals and functions that the added code names. */

/* The type of @irlens_start_thread, for splice_format. */
#define START_THREAD_TYPE "~{void (i8*)}"

/* Of @irlens.start, and of the simulator's entries; each with a space after it. */
const char *support_convention(const LlvmModule *module);
const char *simulator_convention(const LlvmModule *module);
void support_add_for_runtime(Counting *counting);
bool support_add_standalone(Counting *counting, Error *error);

/* ---- debug_info.c */

/* Appends text, less its debug info. A zero byte follows text, its metadata is module's, and it has
 * no debug calls or records. */
void debug_info_strip(const LlvmModule *module, Text text, Buffer *out);
