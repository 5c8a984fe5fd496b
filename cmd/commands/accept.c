/* accept.c: irlens accept, which records findings as intended. */
#include <time.h>

#include "cmd/store_option.h"
#include "cmd/stored_pair.h"
#include "cmd/terminal.h"
#include "engine/compare/acceptances.h"
#include "engine/store/acceptances.h"

typedef struct {
    const char *function, *case_name; /* what --function and --case give; or NULL */
    Text reason;
    bool withdraw;
    Store *store;
    Verdict verdict;
    Buffer *out;
    uint32_t recorded_count;
    Arena *arena;
    FindingList withdrawn;
    TextVector standing; /* a sentence for each of those that is accepted all the same */
} Request;

/* `wanted`, here and below, is the id of a finding, or a rule for all of its findings, or NULL for
 * every warning and error. */
static bool is_named_by_id(const Finding *finding, const char *wanted) {
    return wanted && text_is(finding->id, wanted);
}

static bool is_about_function(const Finding *finding, const char *name) {
    return text_is(finding->function.symbol, name) || text_is(finding->display, name);
}

static bool is_wanted(const Request *request, const Finding *finding, const char *wanted) {
    if (is_named_by_id(finding, wanted))
        return true;
    if (request->function && !is_about_function(finding, request->function))
        return false;
    if (request->case_name && !text_is(finding->case_name, request->case_name))
        return false;
    /* A folded finding goes with the one that it is folded under, unless it is singled out. */
    const bool is_singled_out = request->function || request->case_name;
    if (finding->folded_under.length && !is_singled_out)
        return false;
    if (wanted)
        return text_is(finding->rule, wanted);
    return finding->severity != SEVERITY_NOTE;
}

static void tell(Request *request, const char *verb, const Finding *finding) {
    buffer_format(request->out, "%s %.*s: ", verb, TEXT_FORMAT(finding->id));
    buffer_add_printable(request->out, finding->message);
    buffer_add_byte(request->out, '\n');
}

/* An acceptance holds for every commit in which the finding turns up. */
static bool record(Request *request, const Finding *finding, Error *error) {
    request->recorded_count++;
    if (request->withdraw) {
        VECTOR_PUSH(request->arena, &request->withdrawn, *finding);
        return store_withdraw_acceptance(request->store, finding->id, error);
    }
    tell(request, "Accepted", finding);
    const Acceptance acceptance = {.finding = finding->id,
                                   .reason = request->reason,
                                   .time = time(NULL),
                                   .ratio = finding_ratio(finding)};
    return store_accept(request->store, &acceptance, error);
}

static bool record_among(Request *request, const FindingList *findings, const char *wanted,
                         Error *error) {
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (is_wanted(request, finding, wanted) && !record(request, finding, error))
            return false;
    }
    return true;
}

static bool accept_wanted(Request *request, const char *wanted, Error *error) {
    const Verdict *verdict = &request->verdict;
    /* An accepted finding gets a new reason only if it is named by its id. */
    for (uint32_t i = 0; i < verdict->accepted.count; i++) {
        const Finding *finding = &verdict->accepted.items[i];
        if (is_named_by_id(finding, wanted) && !record(request, finding, error))
            return false;
    }
    if (!record_among(request, &verdict->findings, wanted, error))
        return false;
    return record_among(request, &verdict->open, wanted, error);
}

static bool refuse_missing(const Request *request, const char *wanted, Error *error) {
    SCOPED(buffer_release) Buffer quoted = {0};
    if (wanted)
        buffer_format(&quoted, " '%s'", wanted);
    return error_set(error, "%.*s has no %s finding%s; `irlens check --all` lists its findings",
                     TEXT_FORMAT(request->verdict.commit),
                     request->withdraw ? "accepted" : "new or open", buffer_string(&quoted));
}

static bool record_wanted(Request *request, const char *wanted, Error *error) {
    request->recorded_count = 0;
    if (request->withdraw) {
        if (!record_among(request, &request->verdict.accepted, wanted, error))
            return false;
    } else if (!accept_wanted(request, wanted, error)) {
        return false;
    }
    if (request->recorded_count == 0)
        return refuse_missing(request, wanted, error);
    return true;
}

/* Where a finding is still accepted after its own acceptance was taken from the store. */
static Text explain_standing(const Request *request, const Finding *finding) {
    const AcceptedList *listed = &request->verdict.after->settings.accepted;
    for (uint32_t i = 0; i < listed->count; i++) {
        const AcceptedSetting *entry = &listed->items[i];
        if (text_equal(entry->id, finding->id) || text_equal(entry->id, finding->folded_under))
            return arena_format(request->arena,
                                "%.*s stays accepted by %s; remove that entry, and ingest again",
                                TEXT_FORMAT(finding->id), entry->place.bytes);
    }
    return arena_format(request->arena, "%.*s stays accepted with %.*s, which it is folded under",
                        TEXT_FORMAT(finding->id), TEXT_FORMAT(finding->folded_under));
}

static bool tell_of_withdrawals(Request *request, Error *error) {
    FindingList *findings = &request->withdrawn;
    const Settings *settings = &request->verdict.after->settings;
    if (!acceptances_mark(request->arena, request->store, settings, findings, error))
        return false;
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->accepted.length)
            VECTOR_PUSH(request->arena, &request->standing, explain_standing(request, finding));
        else
            tell(request, "Reopened", finding);
    }
    return true;
}

static bool record_all(const Arguments *arguments, Request *request, Error *error) {
    WORKING_ON_FILE(text_of(arguments_store_path(arguments)));
    SCOPED(store_release) Store *store = arguments_store(arguments, STORE_WRITE, error);
    if (!store)
        return false;
    request->store = store;
    const char *commit = arguments_value(arguments, "commit", NULL);
    const char *base = arguments_value(arguments, "base", NULL);
    if (!stored_pair_load(arguments->arena, store, commit, base, NULL, &request->verdict, error))
        return false;
    SCOPED(transaction_abandon) Transaction transaction = {0};
    if (!transaction_begin(&transaction, store, error))
        return false;
    if (arguments_flag(arguments, "all") && !record_wanted(request, NULL, error))
        return false;
    for (uint32_t i = 0; i < arguments->operand_count; i++)
        if (!record_wanted(request, arguments->operands[i], error))
            return false;
    if (!tell_of_withdrawals(request, error))
        return false;
    return transaction_commit(&transaction, error);
}

static int run_accept(const Arguments *arguments) {
    SCOPED(buffer_release) Buffer out = {0};
    Request request = {.function = arguments_value(arguments, "function", NULL),
                       .case_name = arguments_value(arguments, "case", NULL),
                       .reason = text_trim(text_of(arguments_value(arguments, "reason", NULL))),
                       .withdraw = arguments_flag(arguments, "withdraw"),
                       .out = &out,
                       .arena = arguments->arena};
    const bool names_findings = arguments->operand_count > 0;
    if (names_findings == arguments_flag(arguments, "all"))
        return usage_error(arguments, "name findings by id or by rule, or else give --all");
    if (!request.withdraw && request.reason.length == 0)
        return usage_error(arguments, "say with --reason why it is intended");
    Error error;
    if (!record_all(arguments, &request, &error))
        return print_error(&error);
    for (uint32_t i = 0; i < request.standing.count; i++)
        print_message("irlens: %s", request.standing.items[i].bytes);
    return print_result(&out, request.standing.count ? EXIT_BAD_INPUT : EXIT_FINE);
}

const Command accept_command = {
    .name = "accept",
    .operands = "[ID|RULE]...",
    .summary = "record findings as intended",
    .description =
        "An accepted finding no longer fails the gate or stays open, and neither do those\n"
        "folded under it. `check` shows each finding's id in brackets; a rule's name\n"
        "stands for all its new and open findings. An id holds the figures before and\n"
        "after, so a further regression is a new finding. A commit can also carry an\n"
        "acceptance, under `accept:` in irlens.yaml.\n",
    .example = "irlens accept 3fa91c07 --reason 'bounds checks are worth it'\n"
               "irlens accept result-changed --case halve-ramp --reason 'now rounds to even'\n",
    .most_operands = ANY_NUMBER,
    .options = (const Option[]){{"reason", 'm', "TEXT", "why it is intended"},
                                {"all", 0, NULL, "every new or open warning and error"},
                                {"function", 0, "NAME",
                                 "of a rule's findings or of all, only this function's"},
                                {"case", 0, "NAME", "the same for a case"},
                                {"withdraw", 0, NULL, "take an acceptance back"},
                                OPTION_DB,
                                OPTIONS_STORED_PAIR,
                                {0}},
    .run = run_accept,
};
