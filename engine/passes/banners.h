/* banners.h: the line that LLVM prints before each dump. */
#pragma once

#include "engine/base/text.h"

typedef enum {
    BANNER_START,       /* *** IR Dump At Start *** */
    BANNER_BEFORE,      /* *** IR Dump Before SROAPass on f *** */
    BANNER_AFTER,       /* ; *** IR Dump After SROAPass on f *** */
    BANNER_NO_CHANGE,   /* *** IR Dump After SROAPass on f omitted because no change *** */
    BANNER_INVALIDATED, /* *** IR Pass LoopDeletionPass invalidated *** */
    BANNER_OTHER,       /* a pass that was ignored or filtered out */
} BannerKind;

typedef struct {
    BannerKind kind;
    Text pass;
    Text function; /* if it names one */
    bool is_on_loop, is_on_module;
} Banner;

/* False if the line is none. */
bool banner_parse(Text line, Banner *banner);
