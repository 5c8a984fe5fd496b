/* store_query_test.c: SQL, named queries and their three forms, on a store with known figures. */
#include "tests/support/store.h"

static const char *known_store(void) {
    static const char *path;
    static const char *const nights[] = {"f=10 g.1=5", "f=10 g.2=6 h=1", "f=14 g.3=6", "f=15 h=9"};
    if (path)
        return path;
    path = test_store_path();
    Store *store = test_store_open(path, STORE_CREATE);
    for (unsigned i = 0; i < COUNT_OF(nights); i++) {
        const StoredCommit commit = {.name = text_of(test_format("0%u", i)),
                                     .base = text_of(i ? test_format("0%u", i - 1) : "")};
        test_store_commit(store, commit, nights[i], 100 + i);
    }
    store_close(store);
    return path;
}

typedef struct {
    const char *name;
    const char *words[4];
    const char *expected; /* all of stdout, or a part of the message */
} Query;

static Ran ask(const Query *query) {
    const char *const *words = query->words;
    return IRLENS("query", "--db", known_store(), "--format=csv", words[0], words[1], words[2],
                  words[3]);
}

#define T ",1970-01-01T00:00:00Z,"

static const Query answers[] = {
    {"a history follows a key",
     {"function-history", "g"},
     "commit_id,time,module,stage,function,status,metric,value\n"
     "00" T "m,ll,g.1,first,instructions,5\n01" T "m,ll,g.2,changed,instructions,6\n"
     "02" T "m,ll,g.3,same,instructions,6\n"},
    {"a history with a gap, by demangled name",
     {"function-history", "function=h(int)", "stage=ll"},
     "commit_id,time,module,stage,function,status,metric,value\n"
     "01" T "m,ll,h,added,instructions,1\n03" T "m,ll,h,added,instructions,9\n"},
    {"first change",
     {"first-change", "f"},
     "commit_id,time,previous,module,stage,function,status,metric,before,after\n"
     "02" T "01,m,ll,f,changed,instructions,10,14\n"},
    {"first change since",
     {"first-change", "f", "02"},
     "commit_id,time,previous,module,stage,function,status,metric,before,after\n"
     "03" T "02,m,ll,f,changed,instructions,14,15\n"},
    {"growth since the start",
     {"largest-growth"},
     "module,stage,function,metric,before,after,growth\n"
     "m,ll,h,instructions,,9,9\nm,ll,f,instructions,10,15,5\n"},
    {"growth between two",
     {"largest-growth", "00", "02", "limit=1"},
     "module,stage,function,metric,before,after,growth\nm,ll,f,instructions,10,14,4\n"},
    {"costliest cases",
     {"costliest-cases"},
     "module,stage,case_name,outcome,steps,base_steps,allocations,bytes_allocated,cycles,base_"
     "cycles\n"
     "m,ll,go,returned,103,102,0,0,,\n"},
    {"a case's history",
     {"case-history", "go", "commit=00"},
     "commit_id,time,module,stage,case_name,outcome,steps,allocations,bytes_allocated,cycles\n"
     "00" T "m,ll,go,returned,100,0,0,\n"},
    {"parameters are values",
     {"SELECT :a + 1 AS a, :b AS b", "a=2", "b='; --"},
     "a,b\n3,\"'; --\"\n"},
    {"a function of each commit",
     {"SELECT c.id, text FROM commits c, file_lines(c.id) WHERE text LIKE '%h%' AND path = 'm.ll'"},
     "id,text\n01,f=10 g.2=6 h=1\n03,f=15 h=9\n"},
    {"csv runs no formula",
     {"SELECT '=1+1' AS \"@a\", -1 AS b, ' -x' AS c, 'x\"y' || char(10, 27) AS d, NULL AS e;"},
     "\"'@a\",b,c,d,e\n\"'=1+1\",-1,\"' -x\",\"x\"\"y\n\\1B\",\n"},
    {"json",
     {"SELECT 1 AS a, 1.5 AS a, NULL AS b, x'00ff' AS c", "--format=json"},
     "[\n  {\"a\": 1, \"a:2\": 1.5, \"b\": null, \"c\": \"00ff\"}\n]\n"},
    {"json of nothing", {"SELECT 1 WHERE 0", "--format=json"}, "[]\n"},
    {"a table",
     {"SELECT 'é' AS name, 1 AS number UNION ALL SELECT char(27), 200", "--format=table"},
     "name  number\né          1\n\\1B      200\n"},
};

static void test_answer(void **state) {
    const Query *query = *state;
    const Ran ran = ask(query);
    assert_status(ran, 0);
    assert_string_equal(ran.output, query->expected);
}

static const Query refusals[] = {
    {"delete", {"DELETE FROM stored_run"}, "read-only"},
    {"attach", {"ATTACH ':memory:' AS other"}, "read-only"},
    {"vacuum", {"VACUUM INTO ':memory:'"}, "read-only"},
    {"pragma", {"PRAGMA query_only = OFF"}, "read-only"},
    {"an extension", {"SELECT load_extension('x')"}, "in the query: not authorized"},
    {"two statements", {"SELECT 1; DROP VIEW runs"}, "one statement"},
    {"nothing", {" "}, "empty"},
    {"a mistake", {"SELECT nothing_here FROM runs"}, "no such column: nothing_here"},
    {"an unknown name", {"function_history"}, "the nearest is function-history"},
    {"a missing parameter", {"function-history"}, "needs function=VALUE"},
    {"an unknown parameter", {"open-findings", "comit=01"}, "takes [commit]"},
    {"an unknown commit", {"costliest-cases", "99"}, "no commit '99'"},
    {"an unknown commit of a function", {"SELECT * FROM code('99')"}, "no commit '99'"},
};

static void test_refusal(void **state) {
    const Query *query = *state;
    const Ran ran = ask(query);
    assert_status(ran, 2);
    assert_string_equal(ran.output, "");
    assert_contains(ran.messages, query->expected);
}

static void test_the_manual_names_all_that_is_listed(void **state) {
    (void)state;
    const Ran ran = IRLENS_IN(test_folder(), "query", "--list");
    assert_status(ran, 0);
    assert_contains(ran.output, "  commits(id, base, time)\n");
    const char *manual = test_read("docs/queries.md");
    for (Text rest = text_of(ran.output), line; text_split(&rest, '\n', &line);)
        if (text_skip(&line, "  ") && !text_starts_with(line, " "))
            assert_contains(manual, test_format("`%s`", test_string(line)));
}

/* Released, so a row is never edited or removed. Columns may be added at its end. */
static const Query promises[] = {
    {"commits", {0}, "id,base,time"},
    {"commit_details", {0}, "id,sequence,time,branch,parents,subject,base,base_reason"},
    {"files", {0}, "commit_id,path,role,exported,size,digest"},
    {"modules",
     {0},
     "commit_id,module,stage,path,format,compiler,target,cpu,flags,functions,instructions,problem,"
     "unknown_syntax"},
    {"functions", {0}, "commit_id,module,stage,function,display,same_hash,moved_hash,facts_hash"},
    {"function_metrics", {0}, "commit_id,module,stage,function,metric,value"},
    {"runs", {0}, "commit_id,module,stage,case_name,outcome,steps"},
    {"run_costs",
     {0},
     "commit_id,module,stage,case_name,outcome,steps,allocations,bytes_allocated,peak_heap,library_"
     "bytes"},
    {"findings", {0}, "commit_id,base_id,rule,severity,module,function,message"},
    {"finding_details",
     {0},
     "commit_id,base_id,id,rule,severity,module,stage,function,case_name,message,cause,source_file,"
     "source_line,folded_under,before,after"},
    {"acceptances", {0}, "finding_id,reason,time"},
    {"problems", {0}, "commit_id,path,module,message"},
    {"chain", {0}, "position,id,time"},
    {"open_findings",
     {0},
     "id,since,rule,severity,module,stage,function,case_name,message,cause,source_file,source_line,"
     "folded_under,before,after"},
    {"file_lines", {0}, "path,line,text"},
    {"remarks",
     {0},
     "module,stage,function,kind,pass,name,source_file,source_line,source_column,message,callee,"
     "count"},
    {"code", {0}, "module,stage,function,line,block,statement,text"},
    {"statements",
     {0},
     "module,stage,function,statement,block,text,raw_line,source_file,source_line,source_column,"
     "source_function,lattice,fact,divergent"},
    {"blocks",
     {0},
     "module,stage,function,block,name,idom,ipdom,cycle_header,cycle_depth,dead,divergent_branch"},
    {"edges", {0}, "module,stage,function,edge,block,successor"},
    {"calls", {0}, "module,stage,function,callee"},
    {"results",
     {0},
     "module,stage,case_name,function,outcome,return,stdout,message,missed_expectation,stale,"
     "digest"},
    {"profiles",
     {0},
     "module,stage,case_name,function_module,function,calls,steps,allocations,bytes_allocated,"
     "library_bytes"},
    {"block_counts", {0}, "module,stage,case_name,function_module,function,block,count"},
    {"edge_counts", {0}, "module,stage,case_name,function_module,function,edge,count"},
    {"statement_costs",
     {0},
     "module,stage,case_name,function_module,function,statement,part,cycles,events,deep_misses,"
     "callee,unknown"},
    {"observations",
     {0},
     "module,stage,case_name,function_module,function,statement,first,last,least,greatest,constant,"
     "types"},
    {"trace",
     {0},
     "module,stage,case_name,function_module,function,event,step,frame,statement,coordinates,value,"
     "type,origin"},
    {"function-history",
     {"function-history", "f"},
     "commit_id,time,module,stage,function,status,metric,value"},
    {"first-change",
     {"first-change", "f"},
     "commit_id,time,previous,module,stage,function,status,metric,before,after"},
    {"largest-growth", {"largest-growth"}, "module,stage,function,metric,before,after,growth"},
    {"costliest-cases",
     {"costliest-cases"},
     "module,stage,case_name,outcome,steps,base_steps,allocations,bytes_allocated"},
    {"slowest-cases",
     {"slowest-cases"},
     "module,stage,case_name,outcome,cycles,instruction_cycles,latency_cycles,atomic_cycles,memor"
     "y_cycles,branch_cycles,library_cycles,system_call_cycles,cache_misses,mispredict"
     "ions,system_calls,unknown_calls"},
    {"case-history",
     {"case-history", "c"},
     "commit_id,time,module,stage,case_name,outcome,steps,allocations,bytes_allocated"},
    {"sizes", {0}, "commit_id,module,stage,kind,name,bytes"},
    {"size-history", {"size-history", "x"}, "commit_id,time,module,stage,kind,name,bytes"},
    {"size-growth", {"size-growth"}, "module,stage,kind,name,before,after,growth"},
    {"open-findings",
     {"open-findings"},
     "id,since,rule,severity,module,stage,function,case_name,message"},
};

static void test_promise(void **state) {
    Query query = *(const Query *)*state;
    if (!query.words[0])
        query.words[0] = test_format("SELECT * FROM %s LIMIT 0", query.name);
    const Ran ran = ask(&query);
    assert_status(ran, 0);
    Text heading = text_of(ran.output);
    if (!text_skip(&heading, query.expected) || !strchr(",\n", heading.bytes[0]))
        fail_msg("the columns are now %s", ran.output);
}

static void test_all_that_is_listed_is_promised(void **state) {
    (void)state;
    size_t listed = 0;
    for (Text rest = text_of(IRLENS("query", "--list").output), line;
         text_split(&rest, '\n', &line);)
        listed += text_skip(&line, "  ") && !text_starts_with(line, " ");
    assert_int_equal(listed, COUNT_OF(promises));
}

static void test_log(void **state) {
    (void)state;
    const Ran ran = IRLENS("log", "--db", known_store(), "-n", "2", "--format", "csv");
    assert_status(ran, 0);
    assert_string_equal(ran.output, "commit,time,branch,base,modules,functions,instructions,cases,"
                                    "steps,errors,warnings,subject\n"
                                    "03" T ",02,1,2,24,1,103,0,0,\n02" T ",01,1,2,20,1,102,0,0,\n");
    assert_lacks(IRLENS("log", "--db", known_store(), "--branch", "other").output, "03");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_manual_names_all_that_is_listed),
        cmocka_unit_test(test_all_that_is_listed_is_promised),
        cmocka_unit_test(test_log),
    };
    return RUN_ROWS(test_promise, promises) + RUN_ROWS(test_answer, answers) +
           RUN_ROWS(test_refusal, refusals) + cmocka_run_group_tests(tests, NULL, NULL);
}
