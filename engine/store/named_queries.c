/* named_queries.c: the questions that people ask most, tuned to the private tables. */
#include "engine/model/estimate.h"
#include "engine/store/query.h"

/* `history` has a row for each commit of the chain that has the function. A function is named by
 * its symbol or its demangled name, with or without its parameters. From commit to commit it is
 * tracked by its key, or by its symbol where several functions have that key. */
#define WITH_HISTORY                                                                               \
    "WITH wanted AS MATERIALIZED (SELECT id, name, coalesce(key, name) AS key FROM stored_symbol"  \
    " WHERE coalesce(key, name) IN (SELECT coalesce(key, name) FROM stored_symbol"                 \
    " WHERE name = :function OR key = :function OR display = :function"                            \
    " OR instr(display, :function || '(') = 1)),"                                                  \
    "found AS (SELECT h.position, c.name AS commit_id, h.time, f.module, f.stage, w.name, w.key,"  \
    " m.item, i.hashes, count(*) OVER (PARTITION BY h.position, f.module, f.stage, w.key) AS "     \
    "alike"                                                                                        \
    " FROM chain(:commit) h CROSS JOIN stored_commit c ON c.name = h.id"                           \
    " CROSS JOIN stored_file f ON f.commit_id = c.id"                                              \
    " CROSS JOIN stored_derivation d ON d.id = f.derivation CROSS JOIN wanted w"                   \
    " CROSS JOIN stored_member m ON m.roster = d.roster AND m.symbol = w.id"                       \
    " CROSS JOIN stored_item i ON i.id = m.item"                                                   \
    " WHERE f.module = coalesce(:module, f.module) AND f.stage = coalesce(:stage, f.stage)),"      \
    "lagged AS (SELECT *, lag(position) OVER one AS last, lag(hashes) OVER one AS old,"            \
    " lag(item) OVER one AS old_item, lag(commit_id) OVER one AS previous FROM found"              \
    " WINDOW one AS (PARTITION BY module, stage, iif(alike = 1, key, name) ORDER BY position)),"   \
    "history AS (SELECT *, CASE WHEN position = 1 THEN 'first'"                                    \
    " WHEN last IS NOT position - 1 THEN 'added'"                                                  \
    " WHEN substr(hashes, 1, 16) = substr(old, 1, 16) THEN 'same'"                                 \
    " WHEN substr(hashes, 17, 16) = substr(old, 17, 16) THEN 'moved'"                              \
    " WHEN substr(hashes, 33) = substr(old, 33) THEN 'facts' ELSE 'changed' END AS status"         \
    " FROM lagged)"

#define METRIC "coalesce(:metric, 'instructions')"
#define METRIC_OF(item)                                                                            \
    "(SELECT value FROM stored_metric v WHERE v.item = " item " AND v.name ="                      \
    " (SELECT id FROM stored_metric_name WHERE name = " METRIC "))"

/* clang-format off */
/* The figure of each function of one commit, summed over those that share a key. */
#define FIGURES_OF(commit)                                                                         \
    "(SELECT module, stage, coalesce(s.key, s.name) AS key, min(s.name) AS name,"                  \
    " sum(" METRIC_OF("m.item") ") AS value FROM stored_commit c"                                  \
    " CROSS JOIN stored_file f ON f.commit_id = c.id"                                              \
    " CROSS JOIN stored_derivation d ON d.id = f.derivation"                                       \
    " CROSS JOIN stored_member m ON m.roster = d.roster"                                           \
    " CROSS JOIN stored_symbol s ON s.id = m.symbol WHERE c.name = " commit " GROUP BY 1, 2, 3)"

const NamedQuery named_queries[] = {
    {"function-history", "function [module] [stage] [metric] [commit]",
     "a function's status and size in each commit",
     WITH_HISTORY
     "SELECT commit_id, time, module, stage, name AS function, status, " METRIC " AS metric, "
     METRIC_OF("history.item") " AS value FROM history ORDER BY module, stage, position, name"},

    {"first-change", "function [since] [module] [stage] [metric] [commit]",
     "the commit in which a function first changed",
     WITH_HISTORY
     ", changes AS (SELECT *, min(position) FROM history WHERE status IN ('changed', 'facts')"
     " AND (:since IS NULL OR position >"
     " (SELECT position FROM chain(:commit) WHERE id = commit_name(:since)))"
     " GROUP BY module, stage, key)"
     "SELECT commit_id, time, previous, module, stage, name AS function, status, "
     METRIC " AS metric, " METRIC_OF("old_item") " AS before, " METRIC_OF("changes.item")
     " AS after FROM changes ORDER BY position, module, stage, name"},

    {"largest-growth", "[base] [commit] [metric] [limit]",
     "the functions that grew most since base, by default the oldest commit",
     "WITH ends AS MATERIALIZED (SELECT commit_name(:commit) AS new, iif(:base IS NULL,"
     " (SELECT id FROM chain(:commit) WHERE position = 1), commit_name(:base)) AS old),"
     "sides AS (SELECT *, 0 AS new FROM " FIGURES_OF("(SELECT old FROM ends)")
     " UNION ALL SELECT *, 1 FROM " FIGURES_OF("(SELECT new FROM ends)") ")"
     "SELECT module, stage, max(name) FILTER (WHERE new) AS function, " METRIC " AS metric,"
     " sum(value) FILTER (WHERE NOT new) AS before, sum(value) FILTER (WHERE new) AS after,"
     " sum(iif(new, value, -value)) AS growth FROM sides GROUP BY module, stage, key"
     " HAVING growth > 0 ORDER BY growth DESC, 1, 2, 3 LIMIT coalesce(:limit, 20)"},

    {"size-history", "name [module] [stage] [commit]",
     "the bytes of a binary, a section or a symbol in each commit",
     "SELECT h.id AS commit_id, h.time, module, stage, kind, name, bytes FROM chain(:commit) h"
     " CROSS JOIN sizes ON sizes.commit_id = h.id WHERE name = :name"
     " AND module = coalesce(:module, module) AND stage = coalesce(:stage, stage)"
     " ORDER BY module, stage, kind, h.position"},

    {"size-growth", "[base] [commit] [kind] [limit]",
     "the binaries, sections and symbols that gained most bytes since base",
     "WITH ends AS MATERIALIZED (SELECT commit_name(:commit) AS new, iif(:base IS NULL,"
     " (SELECT id FROM chain(:commit) WHERE position = 1), commit_name(:base)) AS old),"
     "sides AS (SELECT *, 0 AS new FROM sizes WHERE commit_id = (SELECT old FROM ends)"
     " UNION ALL SELECT *, 1 FROM sizes WHERE commit_id = (SELECT new FROM ends))"
     "SELECT module, stage, kind, max(sides.name) FILTER (WHERE new) AS name,"
     " sum(bytes) FILTER (WHERE NOT new) AS before, sum(bytes) FILTER (WHERE new) AS after,"
     " sum(iif(new, bytes, -bytes)) AS growth FROM sides WHERE kind = coalesce(:kind, kind)"
     " GROUP BY module, stage, kind,"
     " coalesce((SELECT key FROM stored_symbol s WHERE s.name = sides.name), sides.name)"
     " HAVING growth > 0 ORDER BY growth DESC, 1, 2, 3, 4 LIMIT coalesce(:limit, 20)"},

    {"costliest-cases", "[commit] [limit]",
     "the cases that take the most steps, beside their steps in the base",
     "SELECT r.module, r.stage, r.case_name, r.outcome, r.steps, b.steps AS base_steps,"
     " r.allocations, r.bytes_allocated, r.cycles, b.cycles AS base_cycles"
     " FROM stored_commit c JOIN stored_run r ON r.commit_id = c.id"
     " LEFT JOIN stored_run b ON b.commit_id = (SELECT id FROM stored_commit WHERE name = c.base)"
     " AND (b.module, b.stage, b.case_name) = (r.module, r.stage, r.case_name)"
     " WHERE c.name = commit_name(:commit) ORDER BY r.steps DESC, 1, 2, 3"
     " LIMIT coalesce(:limit, 20)"},

    {"slowest-cases", "[commit] [limit]",
     "the cases that take the most cycles, and the parts of those",
     "SELECT module, stage, case_name, outcome" ESTIMATE_COLUMNS " FROM run_costs"
     " WHERE commit_id = commit_name(:commit) AND cycles NOT NULL ORDER BY cycles DESC, 1, 2, 3"
     " LIMIT coalesce(:limit, 20)"},

    {"case-history", "case [module] [stage] [commit]",
     "a case's outcome and costs in each commit",
     "SELECT h.id AS commit_id, h.time, module, stage, case_name, outcome, steps, allocations,"
     " bytes_allocated, cycles FROM chain(:commit) h CROSS JOIN stored_commit c ON c.name = h.id"
     " CROSS JOIN stored_run r ON r.commit_id = c.id WHERE case_name = :case"
     " AND module = coalesce(:module, module) AND stage = coalesce(:stage, stage)"
     " ORDER BY module, stage, h.position"},

    {"open-findings", "[commit]",
     "warnings and errors that are neither fixed nor accepted",
     "SELECT id, since, rule, severity, module, stage, function, case_name, message"
     " FROM open_findings(:commit) WHERE folded_under IS NULL"},
    {0},
};
/* clang-format on */
