/* overwriting_test.c: no command replaces or removes a file of the user's, or its own input. */
#include "tests/support/support.h"

/* Each script runs in a folder with the stored commits "one" and "two", made from one/ and two/.
 * `refused FILE COMMAND...` wants status 2, a message that names FILE, and no change on disk. */
static const char prelude[] =
    "set -ex\n"
    "irlens() { \"$0\" \"$@\"; }\n"
    "state() { find . -type f -exec cksum {} + | sort; find . | sort; }\n"
    "refused() {\n"
    "  name=$1; shift; before=$(state); status=0\n"
    "  said=$(irlens \"$@\" 2>&1) || status=$?\n"
    "  test $status = 2; echo \"$said\" | grep -F \"$name: \"; test \"$before\" = \"$(state)\"\n"
    "}\n"
    "irlens ingest one --commit one; irlens ingest two --commit two\n"
    "mkdir out elsewhere; echo mine >mine\n";

static const char module[] = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  ret i32 %y\n}\n"
                             "define i32 @main() {\n  %r = call i32 @f(i32 -1)\n  ret i32 0\n}\n";

typedef struct {
    const char *name, *script;
} Row;

#define RECORD "record one/a.ll --function f "
#define SPECIALIZE "specialize one/a.ll --function f "

static const Row rows[] = {
    {"export over an export",
     "irlens export --commit one -o out; irlens export --commit two -o out; diff -r two out"},
    {"export over a copy of an export", "cp -r one/. out; irlens export -o out; diff -r two out"},
    {"export keeps an edit", "irlens export --commit one -o out; echo ';' >>out/sub/b.ll\n"
                             "refused out/sub/b.ll export -o out\n"
                             "irlens export -o out --force; diff -r two out"},
    {"export keeps what was ingested", "cd two; irlens export --db ../irlens.db -o .\n"
                                       "refused a.ll export --db ../irlens.db --commit one -o ."},
    {"export keeps its store", "ln irlens.db out/a.ll; refused out/a.ll export -o out --force"},
    {"export stays in its folder",
     "ln -s ../elsewhere out/sub; refused out/sub export -o out --force"},
    {"export replaces a link and not its target",
     "ln -s ../mine out/a.ll; refused out/a.ll export -o out\n"
     "irlens export -o out --force; grep mine mine; diff -r two out"},
    {"export makes no file behind a broken link",
     "ln -s ../new out/a.ll; refused out/a.ll export -o out"},
    {"report keeps a file of the same name",
     "mkdir out/assets; cp mine out/assets/irlens.css\n"
     "refused out/assets/irlens.css report -o out; irlens report -o out --force"},
    {"report keeps a file in the place of a page",
     "irlens report -o first; page=$(grep ^raw/ first/irlens-files.txt | head -1)\n"
     "mkdir out/raw; cp mine out/$page; refused out/$page report -o out\n"
     "cp first/$page out/$page; irlens report -o out; diff -r first out"},
    {"report keeps a list that is not its own",
     "cp mine out/irlens-files.txt; refused irlens-files.txt report -o out"},
    {"report over a report without its list",
     "irlens report -o out --commit one; rm out/irlens-files.txt; irlens report -o out"},
    {"report removes only what it can have written",
     "irlens report -o out; cp mine out/notes.txt; echo notes.txt >>out/irlens-files.txt\n"
     "irlens report -o out; cmp mine out/notes.txt"},
    {"report does not write through a link",
     "irlens report -o out --commit one; ln -sf ../mine out/report.json\n"
     "refused out/report.json report -o out"},
    {"report keeps its store", "cp irlens.db out/report.json; refused report.json report --db "
                               "out/report.json -o out --force"},
    {"report keeps its templates",
     "echo '<p/>' >out/index.html; refused index.html report --templates out -o out --force"},
    {"run refuses before it stores",
     "cp mine out/report.json; refused out/report.json run one --commit three -o out"},
    {"run keeps its settings", "echo '{}' >out/report.json\n"
                               "refused report.json run one --settings out/report.json -o out "
                               "--force"},
    {"run keeps a case's files",
     "echo '{\"cases\": [{\"name\": \"c\", \"function\": \"main\", \"args\": [], \"files\": "
     "{\"a\": \"absent\", \"b\": \"../out/report.json\"}}]}' >one/a.inputs.json\n"
     "cp mine out/report.json; refused report.json run one --commit three -o out --force"},
    {"instrument", "irlens instrument one/a.ll -o x.ll; irlens instrument two/a.ll -o x.ll\n"
                   "refused two/a.ll instrument one/a.ll -o two/a.ll\n"
                   "irlens instrument one/a.ll -o mine --force; grep -q irlens_depth mine\n"
                   ": >empty; irlens instrument one/a.ll -o empty; cmp empty mine"},
    {"instrument keeps its input",
     "ln -s one/a.ll soft; ln one/a.ll hard\n"
     "for name in one/a.ll soft hard; do refused $name instrument one/a.ll -o $name --force; done\n"
     "refused hard instrument - -o hard --force <one/a.ll"},
    {"specialize", "irlens " SPECIALIZE "-o x.ll; irlens " SPECIALIZE "-o x.ll\n"
                   "refused mine " SPECIALIZE "-o mine\n"
                   "refused x.ll specialize x.ll --function f -o x.ll --force\n"
                   "irlens " RECORD "-o c.json\n"
                   "refused c.json " SPECIALIZE "--inputs c.json -o c.json --force"},
    {"record", "irlens " RECORD "-o x.json; irlens " RECORD "-o x.json\n"
               "echo '{\"name\": \"package\"}' >p.json; refused p.json " RECORD "-o p.json\n"
               "irlens " RECORD "-o p.json --force; grep -q cases p.json"},
    {"record keeps its inputs", "refused one/a.ll " RECORD "-o one/a.ll --force\n"
                                "refused b.ll " RECORD "--link one/sub -o one/sub/b.ll --force\n"
                                "refused mine " RECORD "--file data=mine -o mine --force"},
};

static void test_row(void **state) {
    const Row *row = *state;
    const char *folder = test_folder();
    test_write(folder, "one/a.ll", module);
    test_write(folder, "two/a.ll", test_replace(module, "%x, 1", "%x, 2"));
    test_write(folder, "one/sub/b.ll", "define i32 @g() {\n  ret i32 1\n}\n");
    test_write(folder, "two/sub/b.ll", "define i32 @g() {\n  ret i32 2\n}\n");
    const char *script = test_format("%s%s", prelude, row->script);
    assert_status(RUN_IN(folder, "sh", "-c", script, test_irlens()), 0);
}

int main(void) { return RUN_ROWS(test_row, rows); }
