/* site.h: looking at a report that a test has had written. */
#pragma once

#include "tests/support/support.h"

/* Fails the test on a dead link or anchor, an id that is used twice, a page that no link leads to,
 * and inline script or style. Returns the number of pages. */
uint32_t site_crawl(const char *folder);
/* The path of the only file below folder whose relative path matches a shell pattern. */
const char *site_path(const char *folder, const char *pattern);
const char *site_read(const char *folder, const char *pattern);
uint32_t site_count(const char *folder, const char *pattern);
/* Fails the test unless both folders hold the same files with the same bytes. */
void site_expect_equal(const char *first, const char *second);
