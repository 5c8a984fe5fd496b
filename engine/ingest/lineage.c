/* lineage.c: an index of the stored commits, and what their names tell. */
#include "engine/ingest/lineage.h"

#include "engine/compare/acceptances.h"
#include "engine/project/git.h"
#include "engine/store/pairs.h"

enum { LAST_LENGTH_BIT = 63 };

static Text without_dirty_suffix(Text name) {
    if (!text_ends_with(name, DIRTY_SUFFIX))
        return name;
    return text_slice(name, 0, name.length - strlen(DIRTY_SUFFIX));
}

static bool could_be_hash(Text text) {
    for (size_t i = 0; i < text.length; i++)
        if (byte_hex_value(text.bytes[i]) < 0)
            return false;
    return text.length >= GIT_SHORT_HASH;
}

Text commit_hash(const StoredCommit *commit) {
    const Text hash = without_dirty_suffix(commit->name);
    uint64_t number; /* a date or a build's number */
    if (!could_be_hash(hash) || text_to_unsigned(hash, &number))
        return TEXT("");
    if (hash.length < GIT_FULL_HASH && !commit_is_from_git(commit))
        return TEXT("");
    return hash;
}

Text commit_first_parent(const StoredCommit *commit) {
    return text_slice(commit->parents, 0, text_find(commit->parents, " "));
}

bool commit_is_edited_tree(const StoredCommit *commit) {
    return commit->parents.length &&
           text_equal(without_dirty_suffix(commit->name), commit->parents);
}

bool commit_is_from_git(const StoredCommit *commit) {
    return commit->parents.length || commit->subject.length;
}

bool hashes_match(Text one, Text other) {
    const size_t length = LESSER(one.length, other.length);
    return length && text_equal(text_slice(one, 0, length), text_slice(other, 0, length));
}

static int compare_times(const void *left, const void *right) {
    const StoredCommit *first = *(StoredCommit *const *)left;
    const StoredCommit *second = *(StoredCommit *const *)right;
    if (first->time != second->time)
        return first->time < second->time ? -1 : 1;
    return first->id < second->id ? -1 : 1;
}

bool lineage_load(Arena *arena, Store *store, Lineage *lineage, Error *error) {
    *lineage = (Lineage){.store = store};
    if (!store_list_commits(store, arena, &lineage->commits, error))
        return false;
    const uint32_t count = lineage->commits.count;
    lineage->by_time = ARENA_ARRAY(arena, StoredCommit *, count);
    for (uint32_t i = 0; i < count; i++) {
        StoredCommit *commit = &lineage->commits.items[i];
        lineage->by_time[i] = commit;
        interner_add(arena, &lineage->names, commit->name);
        const Text hash = without_dirty_suffix(commit->name);
        if (!could_be_hash(hash))
            continue;
        lineage->hash_lengths |= UINT64_C(1) << LESSER(hash.length, LAST_LENGTH_BIT);
        if (hash.length < commit->name.length) {
            interner_add(arena, &lineage->dirty_hashes, hash);
            VECTOR_PUSH(arena, &lineage->dirty_commits, i);
        }
    }
    array_sort((void *)lineage->by_time, count, sizeof(StoredCommit *), compare_times);
    return true;
}

StoredCommit *lineage_find(const Lineage *lineage, Text name) {
    const uint32_t index = interner_find(&lineage->names, name);
    return index == TABLE_NONE ? NULL : &lineage->commits.items[index];
}

const StoredCommit *lineage_find_hash(const Lineage *lineage, Text hash) {
    const StoredCommit *found = lineage_find(lineage, hash);
    for (size_t length = GIT_SHORT_HASH; !found && length < GIT_FULL_HASH; length++)
        if (lineage->hash_lengths >> length & 1)
            found = lineage_find(lineage, text_slice(hash, 0, length));
    return found;
}

const StoredCommit *lineage_find_dirty(const Lineage *lineage, Text hash) {
    const uint32_t number = interner_find(&lineage->dirty_hashes, hash);
    if (number == TABLE_NONE)
        return NULL;
    return &lineage->commits.items[lineage->dirty_commits.items[number]];
}

bool lineage_rests_on(const Lineage *lineage, const StoredCommit *commit, Text name) {
    /* The bases in a store of release 1.0 can form a circle. */
    for (uint32_t passed = 0; commit && passed < lineage->commits.count; passed++) {
        if (text_equal(commit->base, name))
            return true;
        commit = lineage_find(lineage, commit->base);
    }
    return false;
}

bool lineage_load_errors(const Lineage *lineage, Arena *arena, const StoredCommit *commit,
                         FindingList *errors, Error *error) {
    const StoredCommit *base = lineage_find(lineage, commit->base);
    const CommitPair pair = {.commit = commit->id, .base = base ? base->id : NO_COMMIT};
    FindingList findings;
    if (!store_load_findings(lineage->store, arena, pair, &findings, error))
        return false;
    Settings settings;
    settings_default(&settings);
    if (findings.count && !settings_from_store(arena, lineage->store, commit->id, &settings, error))
        return false;
    if (!acceptances_mark(arena, lineage->store, &settings, &findings, error))
        return false;
    *errors = (FindingList){0};
    for (uint32_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        if (finding->severity == SEVERITY_ERROR && !finding->accepted.length)
            VECTOR_PUSH(arena, errors, *finding);
    }
    return true;
}
