/* schema.h: the store's tables and views, and the migrations from each version to the next. */
#pragma once

#include "engine/store/database.h"

/* "IRLS", in the header of every store. */
#define STORE_APPLICATION_ID 0x49524c53

/* migrations[n] is the SQL that turns version n into version n + 1; an empty file is version 0. */
typedef struct {
    const char *const *migrations;
    int version;
} Schema;

extern const Schema store_schema;

/* store_open, for any schema; tests pass a later one. */
Store *store_open_with_schema(const char *path, StoreMode mode, StoreWaiting *waiting,
                              const Schema *schema, Error *error);
