/* version.h: the release; the Makefile reads it from here too. */
#pragma once

#define IRLENS_VERSION "2.0.0"
