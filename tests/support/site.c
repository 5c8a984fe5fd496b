/* site.c: since users' text is always escaped, every "<" in a page starts a tag. */
#include "tests/support/site.h"

#include <fnmatch.h>

#include "engine/base/files.h"
#include "engine/base/table.h"

static TextVector list_files(const char *folder) {
    TextVector paths = {0};
    Error error;
    assert_succeeds(folder_list(test_arena(), folder, &paths, &error), &error);
    return paths;
}

typedef struct {
    Arena arena;
    Interner targets, links; /* as "path" or "path#id" */
    TextVector origins;      /* by link */
} Crawl;

static Text attribute(Text tag, const char *start) {
    const size_t at = text_find(tag, start);
    const Text rest = at == TEXT_NOT_FOUND ? TEXT("") : text_from(tag, at + strlen(start));
    return text_slice(rest, 0, text_find(rest, "\""));
}

static void add_link(Crawl *crawl, Text page, Text url) {
    if (!url.length)
        return;
    Arena *arena = &crawl->arena;
    const size_t hash = text_find(url, "#");
    const Text file = text_slice(url, 0, hash);
    const Text path =
        file.length ? path_normalize(arena, path_join(arena, path_folder(page), file)) : page;
    /* A fragment with "=" is the stepper's, and names no element. */
    const Text fragment = text_contains(url, "=") ? TEXT("") : text_from(url, hash);
    const Text link = arena_format(arena, "%.*s%.*s", TEXT_FORMAT(path), TEXT_FORMAT(fragment));
    if (interner_add(arena, &crawl->links, link) == crawl->origins.count)
        VECTOR_PUSH(arena, &crawl->origins, page);
}

static void read_page(Crawl *crawl, Text page, Text content) {
    for (Text piece; text_split(&content, '<', &piece);) {
        const Text tag = text_slice(piece, 0, text_find(piece, ">"));
        const Text id = attribute(tag, " id=\"");
        const uint32_t count = crawl->targets.texts.count;
        if (id.length && interner_add(&crawl->arena, &crawl->targets,
                                      arena_format(&crawl->arena, "%s#%.*s", page.bytes,
                                                   TEXT_FORMAT(id))) < count)
            fail_msg("%s has the id %.*s twice", page.bytes, TEXT_FORMAT(id));
        if (text_contains(tag, " style=\"") || text_starts_with(tag, "style") ||
            (text_starts_with(tag, "script") && tag.length + 1 < piece.length))
            fail_msg("%s has inline style or script: %.*s", page.bytes, TEXT_FORMAT(piece));
        add_link(crawl, page, attribute(tag, " href=\""));
        add_link(crawl, page, attribute(tag, " src=\""));
    }
}

uint32_t site_crawl(const char *folder) {
    const TextVector paths = list_files(folder);
    Crawl crawl = {0};
    Interner linked = {0};
    uint32_t pages = 0;
    for (uint32_t i = 0; i < paths.count; i++) {
        interner_add(&crawl.arena, &crawl.targets, paths.items[i]);
        if (text_ends_with(paths.items[i], ".html"))
            read_page(&crawl, paths.items[i],
                      text_of(test_read(test_format("%s/%s", folder, paths.items[i].bytes))));
    }
    for (uint32_t i = 0; i < crawl.origins.count; i++) {
        const Text link = crawl.links.texts.items[i];
        if (interner_find(&crawl.targets, link) == TABLE_NONE)
            fail_msg("%s has a dead link to %s", crawl.origins.items[i].bytes, link.bytes);
        interner_add(&crawl.arena, &linked, text_slice(link, 0, text_find(link, "#")));
    }
    for (uint32_t i = 0; i < paths.count; i++) {
        const bool page = text_ends_with(paths.items[i], ".html");
        pages += page;
        if (page && !text_starts_with(path_base_name(path_folder(paths.items[i])), "source") &&
            interner_find(&linked, paths.items[i]) == TABLE_NONE)
            fail_msg("nothing links to %s", paths.items[i].bytes);
    }
    arena_release(&crawl.arena);
    return pages;
}

static uint32_t find_files(const char *folder, const char *pattern, const char **last) {
    const TextVector paths = list_files(folder);
    uint32_t count = 0;
    for (uint32_t i = 0; i < paths.count; i++) {
        if (fnmatch(pattern, paths.items[i].bytes, 0) == 0) {
            *last = test_format("%s/%s", folder, paths.items[i].bytes);
            count++;
        }
    }
    return count;
}

uint32_t site_count(const char *folder, const char *pattern) {
    return find_files(folder, pattern, &(const char *){NULL});
}

const char *site_path(const char *folder, const char *pattern) {
    const char *path = NULL;
    const uint32_t count = find_files(folder, pattern, &path);
    if (count != 1)
        fail_msg("%u files of %s match %s", count, folder, pattern);
    return path;
}

const char *site_read(const char *folder, const char *pattern) {
    return test_read(site_path(folder, pattern));
}

void site_expect_equal(const char *first, const char *second) {
    const TextVector paths = list_files(first);
    assert_int_equal(paths.count, list_files(second).count);
    for (uint32_t i = 0; i < paths.count; i++)
        if (strcmp(test_read(test_format("%s/%s", first, paths.items[i].bytes)),
                   test_read(test_format("%s/%s", second, paths.items[i].bytes))) != 0)
            fail_msg("%s differs", paths.items[i].bytes);
}
