/* script.c: see script.h. */
#include "tests/support/script.h"

#include "engine/base/vector.h"

static void write_builds(const char *folder) {
    static const char *const names[] = {"one", "two", "three"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *build = test_format("%s/%s", folder, names[i]);
        test_write(
            build, "a.ll",
            test_format("define i32 @f(i32 %%x) {\n  %%y = add i32 %%x, %zu\n  ret i32 %%y\n}\n",
                        i + 1));
        test_write(build, "a.inputs.json",
                   "{\"cases\": [{\"name\": \"go\", \"function\": \"f\", \"args\": [1]}]}");
        test_write(build, "b.ll", "define void @g() {\n  ret void\n}\n");
    }
    assert_status(RUN("cp", "tests/data/store/version-1.db", folder), 0);
}

static void write_file(const char *folder, Text rest) {
    Text name;
    assert_true(text_split(&rest, ' ', &name));
    const char *content = test_string(rest);
    if (strstr(content, "$ID")) {
        const json_t *report = test_json(IRLENS_IN(folder, "check", "--format=json").output);
        content = test_replace(content, "$ID", test_json_at(report, "findings.0.id"));
    }
    test_write(folder, test_string(name), content);
}

static Ran run_command(const char *folder, Text rest) {
    VECTOR(const char *) arguments = {0};
    if (!text_starts_with(rest, "cp ") && !text_starts_with(rest, "rm "))
        VECTOR_PUSH(test_arena(), &arguments, test_irlens());
    if (text_skip(&rest, "query ")) {
        const Text sql = text_slice(rest, 0, text_find(rest, " --"));
        VECTOR_PUSH(test_arena(), &arguments, "query");
        VECTOR_PUSH(test_arena(), &arguments, test_string(sql));
        VECTOR_PUSH(test_arena(), &arguments, "--format=csv");
        rest = text_from(rest, sql.length);
    }
    for (Text word; text_split(&rest, ' ', &word);)
        if (word.length)
            VECTOR_PUSH(test_arena(), &arguments, test_string(word));
    VECTOR_PUSH(test_arena(), &arguments, NULL);
    return test_run(folder, NULL, arguments.items);
}

static void run_step(const char *folder, const ScriptStep *step) {
    Text command = text_of(step->command);
    if (text_skip(&command, "write ")) {
        write_file(folder, command);
        return;
    }
    const Ran ran = run_command(folder, command);
    /* CSV puts quotes around a list. */
    char *said = (char *)test_format("%s%s", ran.output, ran.messages);
    size_t length = 0;
    for (const char *at = said; *at; at++)
        if (*at != '"' && *at != '\r')
            said[length++] = *at;
    said[length] = '\0';
    if (ran.status != step->status || (step->says && !strstr(said, step->says)) ||
        (step->lacks && strstr(said, step->lacks)))
        fail_msg("`%s` ends with status %d, and says: %s", step->command, ran.status, said);
}

void script_run(void **state) {
    const Script *script = *state;
    const char *folder = test_folder();
    write_builds(folder);
    for (size_t i = 0; i < COUNT_OF(script->steps) && script->steps[i].command; i++)
        run_step(folder, &script->steps[i]);
    assert_status(IRLENS_IN(folder, "verify"), 0);
}
