# Everything is written below build/. `make help` lists the targets.

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
            -Wno-missing-field-initializers $(WERROR)
# Contraction would make the interpreter's floating point depend on the host.
LANGUAGE := -std=c17 -D_GNU_SOURCE -ffp-contract=off -pthread -I. -isystem /usr/include/libxml2
LIBRARIES := -lsqlite3 -lz -lxml2 -ljansson -lyaml -liberty -lxxhash -lm -pthread
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

find = $(sort $(shell find $(1) -type f -name '$(2)' 2>/dev/null))
ENGINE := $(call find,engine report,*.c) build/templates.c
COMMANDS := $(call find,cmd,*.c)
TEMPLATES := $(call find,templates,*)
SUPPORT := $(call find,tests/support,*.c)
# `make test ONLY=store` runs the test programs with that in their path.
only = $(foreach test,$(1),$(if $(findstring $(ONLY),$(test))$(if $(ONLY),,all),$(test)))
TESTS := $(call only,$(patsubst %.c,build/sanitized/%,$(call find,tests/unit tests/cli,*_test.c)))
PEER_PROGRAMS := $(call only,$(patsubst %.c,build/release/%,$(call find,tests/peers,*_test.c)))
PEER_SCRIPTS := $(call only,$(call find,tests/peers,*_test.sh))

.PHONY: all test test-peers clean
.SECONDARY:
all: build/irlens

build/irlens: build/release/irlens
	@cp -f $< $@

build/templates.c: $(TEMPLATES) $(wildcard templates) report/embed.sh
	@mkdir -p $(@D)
	@report/embed.sh $(TEMPLATES) >$@

# variant NAME, FLAGS: the rules for one way of compiling, into build/NAME.
define variant
build/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	@echo "  CC  $$@"
	@$$(CC) $$(LANGUAGE) $$(WARNINGS) $$(CPPFLAGS) $(2) -MMD -MP -c $$< -o $$@
build/$(1)/libirlens.a: $$(ENGINE:%.c=build/$(1)/%.o)
	@rm -f $$@ && $$(AR) rcsT $$@ $$^
build/$(1)/irlens: $$(COMMANDS:%.c=build/$(1)/%.o) build/$(1)/libirlens.a
	@echo "  LD  $$@"
	@$$(CC) $(2) $$(LDFLAGS) $$^ $$(LIBRARIES) -o $$@
build/$(1)/%_test: build/$(1)/%_test.o $$(SUPPORT:%.c=build/$(1)/%.o) build/$(1)/libirlens.a
	@$$(CC) $(2) $$(LDFLAGS) $$^ -lcmocka $$(LIBRARIES) -o $$@
endef
$(eval $(call variant,release,$$(CFLAGS)))
$(eval $(call variant,sanitized,$$(SANITIZE)))

test: $(TESTS) build/sanitized/irlens
	@IRLENS=$(CURDIR)/build/sanitized/irlens tests/run.sh $(TESTS)

test-peers: $(PEER_PROGRAMS) build/irlens
	@IRLENS=$(CURDIR)/build/irlens tests/run.sh $(PEER_PROGRAMS) $(PEER_SCRIPTS)

clean:
	rm -rf build

-include $(call find,build/release build/sanitized,*.d)
