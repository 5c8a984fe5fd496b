# Uses the compiler in the ways that hand-written builds do. Only gcc knows -fconserve-stack, and
# only clang warns of the assignment in lib/sum.c.
CC = gcc
CFLAGS = -Wall -Werror -fconserve-stack -Iinclude -fPIC
KNOWN := $(shell $(CC) -Werror -Wlogical-op -c -x c /dev/null -o /dev/null 2>/dev/null && echo 1)
PARTS = lib/sum.o lib/spare.o

all: tester alone plugin.so

%.o: %.c
	$(CC) $(CFLAGS) -c $< -o $@

include/sum.h.gch: include/sum.h
	$(CC) -x c-header $< -o $@

libsum.a: include/sum.h.gch $(PARTS)
	rm -f $@
	ar rcs $@ $(PARTS)

generate: generate.c
	$(CC) $< -o $@

table.c: generate
	./generate >$@

joined.o: table.c marker.S twice.c
	$(CC) -c table.c marker.S twice.c
	$(CC) -r table.o marker.o twice.o -o $@

plugin.so: plugin.c
	$(CC) $(CFLAGS) -shared $< -o $@

tester.o: tester.c
	echo '$(CFLAGS) -DHOME=\"$(CURDIR)\" -DKNOWN=0$(KNOWN)' >flags.rsp
	$(CC) @flags.rsp -MMD -MP -c $<

tester: tester.o joined.o libsum.a
	$(CC) -o $@ tester.o joined.o -L. -lsum -ldl

alone: alone.c lib/sum.c
	$(CC) -E -Iinclude alone.c >alone.txt
	$(CC) -S -Iinclude alone.c
	$(CC) -static -Iinclude -o $@ alone.c lib/sum.c

check: all
	./tester
	./alone
