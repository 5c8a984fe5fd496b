#include "first.h"

int answer(void) { return FIRST; }
