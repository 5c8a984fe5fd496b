/* accept.c: irlens accept, which records findings as intended. */
#include <time.h>

#include "cmd/store_option.h"
#include "cmd/stored_pair.h"
#include "cmd/terminal.h"
#include "engine/store/pairs.h"

typedef struct {
    const Arguments *arguments;
    Store *store;
    Verdict verdict;
    Text reason;
    bool withdraw;
    Buffer out;
} Request;

/* `wanted` is an id, or a rule for all its findings, or NULL for every warning and error. */
static bool is_wanted(const Request *request, const Finding *finding, const char *wanted) {
    const char *function = arguments_value(request->arguments, "function", NULL);
    const char *case_name = arguments_value(request->arguments, "case", NULL);
    if (wanted && text_is(finding->id, wanted))
        return true;
    if ((function && !text_is(finding->function.symbol, function) &&
         !text_is(finding->display, function)) ||
        (case_name && !text_is(finding->case_name, case_name)) ||
        (finding->folded_under.length && !function && !case_name))
        return false;
    return wanted ? text_is(finding->rule, wanted) : finding->severity != SEVERITY_NOTE;
}

/* An acceptance holds wherever the finding turns up. */
static bool record(Request *request, const Finding *finding, Error *error) {
    const Acceptance acceptance = {finding->id, request->reason, time(NULL)};
    buffer_format(&request->out, "%s %.*s: ", request->withdraw ? "Reopened" : "Accepted",
                  TEXT_FORMAT(finding->id));
    buffer_add_printable(&request->out, finding->message);
    buffer_add_byte(&request->out, '\n');
    return request->withdraw ? store_withdraw_acceptance(request->store, finding->id, error)
                             : store_accept(request->store, &acceptance, error);
}

static bool record_wanted(Request *request, const char *wanted, Error *error) {
    const Verdict *verdict = &request->verdict;
    const FindingList *lists[] = {&verdict->accepted, &verdict->findings, &verdict->open};
    bool found = false;
    for (size_t list = 0; list < (request->withdraw ? 1 : COUNT_OF(lists)); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i++) {
            const Finding *finding = &lists[list]->items[i];
            /* A reason is replaced only for a finding that is named by its id. */
            if (!is_wanted(request, finding, wanted) ||
                (list == 0 && !request->withdraw && !(wanted && text_is(finding->id, wanted))))
                continue;
            if (!record(request, finding, error))
                return false;
            found = true;
        }
    }
    return found ||
           error_set(error, "%.*s has no %s finding%s%s%s; `irlens check --all` lists its findings",
                     TEXT_FORMAT(verdict->commit), request->withdraw ? "accepted" : "new or open",
                     wanted ? " '" : "", wanted ? wanted : "", wanted ? "'" : "");
}

static bool record_all(Request *request, Error *error) {
    const Arguments *arguments = request->arguments;
    if (!stored_pair_load(
            arguments->arena, request->store, arguments_value(arguments, "commit", NULL),
            arguments_value(arguments, "base", NULL), NULL, &request->verdict, error) ||
        !store_begin(request->store, error) ||
        (arguments->operand_count == 0 && !record_wanted(request, NULL, error)))
        return false;
    for (uint32_t i = 0; i < arguments->operand_count; i++)
        if (!record_wanted(request, arguments->operands[i], error))
            return false;
    return store_end(request->store, error);
}

static int run_accept(const Arguments *arguments) {
    Request request = {.arguments = arguments,
                       .reason = text_trim(text_of(arguments_value(arguments, "reason", NULL))),
                       .withdraw = arguments_flag(arguments, "withdraw")};
    if ((arguments->operand_count > 0) == arguments_flag(arguments, "all"))
        return usage_error(arguments, "name findings by id or by rule, or else give --all");
    if (!request.withdraw && request.reason.length == 0)
        return usage_error(arguments, "say with --reason why it is intended");
    Error error;
    request.store = arguments_store(arguments, STORE_WRITE, &error);
    const bool recorded = request.store && record_all(&request, &error);
    store_close(request.store);
    if (recorded)
        return print_result(&request.out, EXIT_FINE);
    buffer_release(&request.out);
    return print_error(&error);
}

const Command accept_command = {
    .name = "accept",
    .operands = "[ID|RULE]...",
    .summary = "record findings as intended",
    .description =
        "An accepted finding no longer fails the gate or stays open, and neither do those\n"
        "folded under it. `check` shows each finding's id in brackets; a rule's name\n"
        "stands for all its new and open findings. An id holds the figures before and\n"
        "after, so a further regression is a new finding.\n",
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
