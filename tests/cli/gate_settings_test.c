/* gate_settings_test.c: what a commit's own settings may and may not do to the gate. */
#include "tests/support/script.h"

typedef struct {
    const char *name, *before, *after;
    const char *told; /* NULL if the gate is not loosened */
} Change;

#define PLUGIN(command, match) "plugins: {name: p, command: " command ", match: '" match "'}"

static const Change changes[] = {
    {"off", "", "rules: {steps-up: off, new-trap: off}", "new-trap is off and steps-up is off"},
    {"lowered", "", "rules: {new-trap: note}", "new-trap is lowered from error to note"},
    {"back to the default", "rules: {size-up: error}", "", "size-up is lowered"},
    {"percent", "", "rules: {steps-up: {percent: 12.5}}", "raised from 10 to 12.5"},
    {"least", "", "rules: {steps-up: {least: 1k}}", "raised from 100 to 1000"},
    {"an ignore", "", "ignore: {rule: drift, case: x}", "{rule: drift, case: x} is ignored"},
    {"a wider ignore", "ignore: {module: 'v/?'}", "ignore: {module: 'v/*'}", "v/*} is ignored"},
    {"a mask", "mask: a", "mask: [a, b]", "gate: 'b' is masked"},
    {"a moved pin", "pinned_base: v1", "pinned_base: v10", "moved from v1 to v10"},
    {"a removed pin", "pinned_base: v1", "", "pinned_base v1 is removed"},
    {"a removed plugin", PLUGIN("true", "*.ll"), "", "plugin p is removed"},
    {"a narrower plugin", PLUGIN("true", "*.ll"), PLUGIN("true", "a.ll"),
     "another command or match"},
    {"the rule itself", "", "rules: {gate-loosened: off}", "gate-loosened is off"},
    {"lowering the rule itself", "", "rules: {gate-loosened: note}", "1 warning"},
    {"ignoring everything", "", "ignore: {rule: '*'}", "{rule: *} is ignored"},
    {"off on both sides", "rules: {gate-loosened: off}", "{rules: {gate-loosened: off}, mask: a}"},
    {"stricter", "{mask: a, rules: {drift: off}}",
     "rules: {steps-up: {percent: 1}, size-up: error}"},
    {"a narrower ignore", "ignore: {module: 'v/*'}", "ignore: {module: 'v/x/*', rule: drift}"},
    {"more of one hash", "pinned_base: 4f2a", "pinned_base: 4f2a9c1"},
    {"a note that is off", "", "rules: {not-reached: off}"},
};

static void test_change(void **state) {
    const Change *change = *state;
    Script script = {
        change->name,
        {{test_format("write irlens.yaml %s", change->before)},
         {"ingest one --commit a"},
         {test_format("write irlens.yaml %s", change->after)},
         {"run one --commit b --check", 0, change->told, change->told ? NULL : "loosen"},
         {"run one --commit c --check", 0, NULL, "loosen"}}};
    script_run(&(void *){&script});
}

#define BOTH_CONFIGS(folder)                                                                       \
    {"ingest " folder " --config x --settings x.yaml --commit " folder}, {                         \
        "ingest " folder " --config y --commit " folder                                            \
    }
#define FINDINGS(rows)                                                                             \
    {                                                                                              \
        "query SELECT module, severity FROM finding_details JOIN commits c ON c.id = commit_id"    \
        " AND base = base_id ORDER BY 1",                                                          \
            0, "severity\n" rows                                                                   \
    }
#define ACCEPTED_IN_SETTINGS                                                                       \
    {"ingest one"}, {"ingest two"}, {"write irlens.yaml accept: [{id: $ID, reason: it rounds}]"},  \
    {                                                                                              \
        "ingest two --commit two"                                                                  \
    }

static const Script scripts[] = {
    {"the base makes loosening an error",
     {{"write irlens.yaml rules: {gate-loosened: error}"},
      {"ingest one --commit a"},
      {"write irlens.yaml mask: a"},
      {"run one --commit b --check", 1, "gate-loosened"}}},
    {"a rule that is off in one config",
     {{"write x.yaml rules: {result-changed: off}"},
      BOTH_CONFIGS("one"),
      BOTH_CONFIGS("two"),
      {"check", 1},
      FINDINGS("y/a,error\n")}},
    {"a finding that one config ignores",
     {{"write x.yaml ignore: {case: go}"},
      BOTH_CONFIGS("one"),
      BOTH_CONFIGS("two"),
      {"check", 1},
      FINDINGS("y/a,error\n")}},
    {"a rule that is lower in one config",
     {{"write x.yaml rules: {result-changed: warning}"},
      BOTH_CONFIGS("one"),
      BOTH_CONFIGS("two"),
      {"check", 1},
      FINDINGS("x/a,warning\ny/a,error\n")}},
    {"one config is loosened",
     {{"write x.yaml stages: [fast]"},
      BOTH_CONFIGS("one"),
      {"write x.yaml mask: a"},
      BOTH_CONFIGS("two"),
      {"check", 1, "This concerns the config x."}}},
    {"accepted in the settings",
     {ACCEPTED_IN_SETTINGS,
      {"check --all", 0, "it rounds", "loosen"},
      {"query SELECT count(*) FROM open_findings", 0, "\n0\n"},
      {"ingest two --commit next"},
      {"check --fail-open"},
      {"ingest three"},
      {"check", 1}}},
    {"the settings' acceptance is not withdrawn",
     {ACCEPTED_IN_SETTINGS,
      {"accept --all --withdraw", 2, "stays accepted by irlens.yaml:1", "Reopened"},
      {"check"}}},
    {"an acceptance goes with its entry",
     {ACCEPTED_IN_SETTINGS,
      {"rm irlens.yaml"},
      {"ingest two --commit next"},
      {"check"},
      {"check --fail-open", 1},
      {"query SELECT count(*) FROM open_findings", 0, "\n1\n"}}},
};

int main(void) { return RUN_ROWS(test_change, changes) + RUN_ROWS(script_run, scripts); }
