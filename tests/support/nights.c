/* nights.c: writes each commit's folder and runs irlens on it. */
#include "tests/support/nights.h"

#include <unistd.h>

#include "engine/base/files.h"

static void copy_module(const Nights *nights, const char *folder) {
    static const char *const endings[] = {"ll", "inputs.json", "opt.yaml"};
    for (size_t i = 0; nights->module && i < COUNT_OF(endings); i++) {
        const char *name = test_format("%s.%s", nights->module, endings[i]);
        const char *path = test_format("tests/data/rules/%s", name);
        if (file_exists(path))
            test_write(folder, name, test_read(path));
    }
}

static void apply_edit(const char *folder, const Edit *edit) {
    const char *path = test_format("%s/%s", folder, edit->file);
    if (edit->old)
        test_write(folder, edit->file, test_replace(test_read(path), edit->old, edit->replacement));
    else if (edit->replacement)
        test_write(folder, edit->file, edit->replacement);
    else
        assert_int_equal(unlink(path), 0);
}

Ran nights_add(Nights *nights, const Edit *edits) {
    nights->folder = nights->folder ? nights->folder : test_folder();
    const char *name = test_format("n%u", nights->count++);
    const char *folder = test_format("%s/%s", nights->folder, name);
    copy_module(nights, folder);
    for (size_t i = 0; edits && i < MOST_EDITS && edits[i].file; i++)
        apply_edit(folder, &edits[i]);
    if (nights->settings)
        test_write(nights->folder, "irlens.yaml", nights->settings);
    if (nights->count == 1)
        return IRLENS_IN(nights->folder, "ingest", name, "--commit", name);
    return IRLENS_IN(nights->folder, "ingest", name, "--commit", name, "--base",
                     test_format("n%u", nights->count - 2));
}

json_t *nights_check(const Nights *nights, int *status) {
    const Ran ran = IRLENS_IN(nights->folder, "check", "--format", "json");
    assert_string_equal(ran.messages, "");
    *status = ran.status;
    return test_json(ran.output);
}

const json_t *finding_of(const json_t *report, const char *list, const char *rule) {
    const json_t *findings = json_object_get(report, list);
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (strcmp(test_json_at(json_array_get(findings, i), "rule"), rule) == 0)
            return json_array_get(findings, i);
    return NULL;
}

const char *alarms_of(const json_t *report, const char *list) {
    const json_t *findings = json_object_get(report, list);
    const char *rules = "";
    assert_non_null(findings);
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (strcmp(test_json_at(json_array_get(findings, i), "severity"), "note") != 0)
            rules = test_format("%s%s ", rules, test_json_at(json_array_get(findings, i), "rule"));
    return rules;
}
