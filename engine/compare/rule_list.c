/* rule_list.c: the rules' names and defaults. */
#include "engine/compare/rule_list.h"

#define RULE_AS_DEFAULTS(constant, name, severity, topic, percent, least, ...)                     \
    {name, SEVERITY_##severity, TOPIC_##topic, {percent, least}},
const RuleDefaults rule_defaults[RULE_COUNT] = {RULES(RULE_AS_DEFAULTS)};

RuleId rule_named(Text name) {
    RuleId rule = 0;
    while (rule < RULE_COUNT && !text_is(name, rule_defaults[rule].name))
        rule++;
    return rule;
}

bool threshold_passed(Threshold threshold, int64_t before, int64_t after) {
    const uint64_t growth = (uint64_t)after - (uint64_t)before;
    return after > before && growth >= threshold.least &&
           (double)growth * 100 > threshold.percent * (double)before;
}
