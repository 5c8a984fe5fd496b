# Everything is written below build/. `make help` lists the targets.

CFLAGS ?= -O2 -g -DNDEBUG
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
            -Wno-missing-field-initializers $(WERROR)
# Contraction would make the interpreter's floating point depend on the host.
# -fexceptions lets a failed allocation unwind; see engine/base/recovery.h.
LANGUAGE := -std=c17 -D_GNU_SOURCE -ffp-contract=off -fexceptions -pthread -I. \
            -isystem /usr/include/libxml2
LIBRARIES := -lsqlite3 -lz -lxml2 -ljansson -lyaml -liberty -lxxhash -lmd -ldw -lelf -lm -pthread
SANITIZE := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

find = $(sort $(shell find $(1) -type f -name '$(2)' 2>/dev/null))
ENGINE := $(call find,engine report,*.c) build/templates.c build/runtime.c
COMMANDS := $(call find,cmd,*.c)
TEMPLATES := $(call find,templates,*)
SUPPORT := $(call find,tests/support,*.c)
# `make test ONLY=store` runs the test programs with that in their path.
only = $(foreach test,$(1),$(if $(findstring $(ONLY),$(test))$(if $(ONLY),,all),$(test)))
TESTS := $(call only,$(patsubst %.c,build/sanitized/%,$(call find,tests/unit tests/cli,*_test.c)))
PEER_SCRIPTS := $(call only,$(call find,tests/peers,*_test.sh))

FUZZERS := $(call only,$(patsubst %.c,build/fuzz/%,$(call find,tests/fuzz,*_fuzz.c)))
BENCHMARKS := $(call only,$(call find,tests/bench,[0-9]*.sh))
# A target that installs packages builds in a second make, which then finds them.
BUILD := $(MAKE) --no-print-directory $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all demo test test-peers test-threads lint coverage bench fuzz install uninstall dist deb clean help
.SECONDARY:
all: build/irlens ## build the program

build/irlens: build/release/irlens
	@cp -f $< $@

build/templates.c: $(TEMPLATES) $(wildcard templates) report/embed.sh
	@mkdir -p $(@D)
	@report/embed.sh $(TEMPLATES) >$@

build/runtime.c: runtime/embed.sh engine/model/counts_file.h \
                 $(patsubst %,engine/cost/%.h,processor caches predictor simulator amounts) \
                 runtime/counts.c runtime/simulation.c
	@mkdir -p $(@D)
	@$^ >$@

# variant NAME, FLAGS, COMPILER: the rules for one way of compiling, into build/NAME.
define variant
build/$(1)/%.o: %.c | build/libraries-found
	@mkdir -p $$(@D)
	@echo "  CC  $$@"
	@$(3) $$(LANGUAGE) $$(WARNINGS) $$(CPPFLAGS) $(2) -MMD -MP -c $$< -o $$@
build/$(1)/libirlens.a: $$(ENGINE:%.c=build/$(1)/%.o)
	@rm -f $$@ && $$(AR) rcsT $$@ $$^
build/$(1)/irlens: $$(COMMANDS:%.c=build/$(1)/%.o) build/$(1)/libirlens.a
	@echo "  LD  $$@"
	@$(3) $(2) $$(LDFLAGS) $$^ $$(LIBRARIES) -o $$@
build/$(1)/%_test: build/$(1)/%_test.o $$(SUPPORT:%.c=build/$(1)/%.o) build/$(1)/libirlens.a
	@$(3) $(2) $$(LDFLAGS) $$^ -lcmocka $$(LIBRARIES) -o $$@
build/$(1)/%_fuzz: build/$(1)/%_fuzz.o build/$(1)/libirlens.a
	@$(3) $(2) -fsanitize=fuzzer $$^ $$(LIBRARIES) -o $$@
endef
$(eval $(call variant,release,$$(CFLAGS),$$(CC)))
$(eval $(call variant,sanitized,$$(SANITIZE),$$(CC)))
$(eval $(call variant,threads,-O1 -g -fsanitize=thread,$$(CC)))
$(eval $(call variant,coverage,-O0 --coverage -fprofile-update=atomic,$$(CC)))
$(eval $(call variant,fuzz,$$(SANITIZE) -fsanitize=fuzzer-no-link,clang-22))

build/libraries-found:
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS) $(LANGUAGE)' .ci/packages check
	@mkdir -p build && touch $@

# Preloaded into the program to fail its allocations and writes.
build/faults.so: tests/faults/faults.c
	@$(CC) $(LANGUAGE) $(WARNINGS) -O1 -shared -fPIC $< -ldl -o $@

demo: ## judge the example commits of corpus/ and write their reports
	@.ci/packages install build
	@+$(BUILD) build/irlens
	@corpus/demo.sh build/irlens build/demo
	@corpus/project-demo.sh build/irlens build/demo/project
	@corpus/binary-demo.sh build/irlens build/demo/binary

test: ## run the tests under ASan and UBSan; ONLY=word chooses some
	@.ci/packages install build test
	@+$(BUILD) $(TESTS) build/sanitized/irlens build/irlens build/faults.so
	@IRLENS=$(CURDIR)/build/sanitized/irlens tests/run.sh $(TESTS)

test-peers: ## run the tests that need LLVM, Chromium, Julia or another real peer
	@.ci/packages install build test peers node
	@+$(BUILD) build/irlens
	@.ci/packages conda $${JULIA:-julia} julia=1.12 build/julia
	@.ci/packages conda nvdisasm cuda-nvdisasm=13 build/nvdisasm
	@PATH="$$PATH:$(CURDIR)/build/julia/bin:$(CURDIR)/build/nvdisasm/bin" \
	    IRLENS=$(CURDIR)/build/irlens tests/run.sh $(PEER_SCRIPTS)

test-threads: ## run the demo and a diff under ThreadSanitizer
	@+$(BUILD) build/threads/irlens
	@TSAN_OPTIONS=halt_on_error=1 corpus/demo.sh build/threads/irlens build/threads/demo >/dev/null
	@TSAN_OPTIONS=halt_on_error=1 build/threads/irlens diff -j4 corpus/commits/[05]-* >/dev/null; [ $$? = 1 ]
	@echo "threads: clean"

lint: ## check format, warnings, types and layers
	@.ci/packages install build test lint node
	@.ci/lint $(LANGUAGE) $(WARNINGS)

coverage: ## the share of lines in engine/ and report/ that `make test` runs
	@.ci/packages install build test coverage
	@+$(BUILD) $(TESTS:build/sanitized/%=build/coverage/%) build/coverage/irlens build/irlens build/faults.so
	@find build/coverage -name '*.gcda' -delete
	@IRLENS=$(CURDIR)/build/coverage/irlens tests/run.sh $(TESTS:build/sanitized/%=build/coverage/%)
	@gcovr -r . build/coverage -f engine/ -f report/ -j $$(nproc) --print-summary -o build/coverage/lines.txt

CORPUS ?= build/corpus
bench: ## measure irlens beside its peers, on real code that is compiled into CORPUS
	@.ci/packages install build bench node
	@+$(BUILD) build/irlens
	@test -d $(CORPUS)/story/4-rounding || tests/bench/make-corpus $(CORPUS)
	@IRLENS=$(CURDIR)/build/irlens CORPUS=$(abspath $(CORPUS)) tests/bench/run.sh $(BENCHMARKS)

FUZZ_SECONDS ?= 300
fuzz: ## run each libFuzzer target for FUZZ_SECONDS
	@.ci/packages install build fuzz
	@+$(BUILD) $(FUZZERS)
	@tests/fuzz/run.sh $(FUZZ_SECONDS) $(FUZZERS)

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*IRLENS_VERSION "\(.*\)"/\1/p' engine/base/version.h)
ROOT = $(DESTDIR)$(PREFIX)

install: build/irlens ## into PREFIX, below DESTDIR
	install -D build/irlens '$(ROOT)/bin/irlens'
	install -D -m 644 -t '$(ROOT)/include' engine/rewrite/irlens_concrete.h
	install -D -m 644 -t '$(ROOT)/share/irlens/julia' cmd/julia/*.jl
	find README.md LICENSE docs -type f -exec install -D -m 644 {} '$(ROOT)/share/doc/irlens/{}' ';'
	install -d '$(ROOT)/share/man/man1' '$(ROOT)/share/bash-completion/completions'
	build/irlens --manual >'$(ROOT)/share/man/man1/irlens.1'
	build/irlens --completion >'$(ROOT)/share/bash-completion/completions/irlens'

uninstall: ## remove what `make install` put there
	rm -f '$(ROOT)/bin/irlens' '$(ROOT)/include/irlens_concrete.h'
	rm -f '$(ROOT)/share/man/man1/irlens.1' '$(ROOT)/share/bash-completion/completions/irlens'
	rm -rf '$(ROOT)/share/irlens' '$(ROOT)/share/doc/irlens'

dist: ## build/irlens-VERSION.tar.gz, of the committed sources
	@mkdir -p build
	git archive --prefix=irlens-$(VERSION)/ -o build/irlens-$(VERSION).tar.gz HEAD

deb: build/irlens ## build/irlens_VERSION_ARCHITECTURE.deb
	@.ci/packages install deb
	@rm -rf build/package
	@+$(BUILD) install DESTDIR=build/package/root PREFIX=/usr >/dev/null
	@.ci/package build/package $(VERSION)

clean: ## remove build/
	rm -rf build

help:
	@sed -n 's/^\([a-z-]*\):.* ## \(.*\)/  make \1\t\2/p' Makefile | expand -t 22

-include $(call find,build/release build/sanitized build/threads build/coverage build/fuzz,*.d)
