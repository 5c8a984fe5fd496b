/* paths.h: where each page lies in a report. Every function appends a path that is relative to the
 * report's folder and depends on names alone. A path holds only lower-case letters, digits and
 * "_-./#", so it needs no escaping as a URL, as a file name or where case is ignored. */
#pragma once

#include "engine/model/finding.h"

#define PAGE_INDEX "index.html"
#define PAGE_HISTORY "history.html"
#define PAGE_TESTS "tests.html"
#define PAGE_EDITS "edits.html"
#define PAGE_INSTABILITIES "instabilities.html"
#define PAGE_UPGRADE "upgrade.html"
#define PAGE_JSON "report.json"
#define PAGE_FUNCTIONS_JSON "functions.json"

/* The paths that do not depend on a name; ends with NULL. */
extern const char *const page_fixed_paths[];
/* Whether some report could have a file of this path. */
bool page_path_is_possible(Text path);

void page_of_module(Text module, Text stage, Buffer *out);
void page_of_raw_text(Text file_path, Buffer *out);
/* Modules may mean different files by one name, so the content counts too. */
void page_of_source(Text source_name, Text content, Buffer *out);
void page_of_case(Text module, Text stage, Text case_name, Buffer *out);
void page_of_function(FunctionName function, Buffer *out);
void page_of_statement(FunctionName function, StatementId statement, Buffer *out);
/* The function against the base's. */
void page_of_diff(FunctionName function, Buffer *out);
/* The function beside itself at the stage that it was made from. */
void page_of_stages(FunctionName function, Buffer *out);
/* The passes that changed the function. */
void page_of_timeline(FunctionName function, Buffer *out);
/* Its place on the page of the function that it names, or else on the index. */
void page_of_finding(const Finding *finding, Buffer *out);
void page_finding_anchor(const Finding *finding, Buffer *out); /* what follows the "#" */
/* The folder of a case's trace data, without a final slash. */
void page_folder_of_trace(Text module, Text stage, Text case_name, Buffer *out);
/* In the site of a range of commits, the folder of one commit's report. */
void page_folder_of_commit(Text commit, Buffer *out);
void page_commit_anchor(Text commit, Buffer *out); /* of its row on the page of history */
