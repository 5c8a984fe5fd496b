/* cache.h: the folder of what irlens keeps only to be quicker next time. */
#pragma once

#include "engine/base/error.h"

/* Creates it, and gives its resolved path. */
bool cache_folder_open(Arena *arena, Text *cache, Error *error);
