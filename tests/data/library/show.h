/* Each prints a line number and a value, so that a difference from the native output has a place. */
#pragma once

#include <stdio.h>

#define NUMBER(value) printf("%d: %lld\n", __LINE__, (long long)(value))
#define REAL(value) printf("%d: %.12Lg\n", __LINE__, (long double)(value))
#define STRING(value) printf("%d: [%s]\n", __LINE__, (const char *)(value))
#define SIGN(value) printf("%d: %d\n", __LINE__, ((value) > 0) - ((value) < 0))
