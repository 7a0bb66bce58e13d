# Builds libgf2_1223.a. No flag is needed for the instruction set: the sources carry it.

# It needs GNU make, 3.81 or later. Only BSD's make obeys the line inside.
define FOR_OTHER_MAKES =
.error This Makefile needs GNU make: run gmake
endef

CFLAGS ?= -O2 -Wall -Wextra -Wpedantic
# What runs a built program, such as an emulator.
RUN =
# Set this to valgrind, and `make test` checks constant time too.
VALGRIND =
# The one level that `make constant-time` traces. Without it, each that the processor has.
LEVEL =
# To leave threads out, set this to -DGF2_1223_NO_THREADS.
THREADS = $(if $(findstring mingw,$(MACHINE)),,-pthread)

# Where `make install` puts it, below DESTDIR if that is set. Relative folders are inside PREFIX.
PREFIX ?= /usr/local
LIBDIR = lib
INCLUDEDIR = include
BINDIR = bin
# The soname's number: a checksum of the interface, since other options give types of other sizes.
ABI = 32618

SOURCES = \
	gf2_1223_arrays.c \
	gf2_1223_batch.c \
	gf2_1223_bytes.c \
	gf2_1223_constants.c \
	gf2_1223_encoding.c \
	gf2_1223_field.c \
	gf2_1223_hash.c \
	gf2_1223_pairing.c \
	gf2_1223_passes.c \
	gf2_1223_points.c \
	gf2_1223_threads.c \
	gf2_1223_vfe.c \
	gf2_1223_wiping.c \
	gf2_1223_x1_field.c \
	gf2_1223_x1_groups.c \
	gf2_1223_x1_pairing.c \
	gf2_1223_x4_field.c \
	gf2_1223_x4_groups.c \
	gf2_1223_x4_pairing.c
ASSEMBLED =
OBJECTS = $(SOURCES:%.c=build/%.o) $(ASSEMBLED)
HEADERS = gf2_1223.h gf2_1223_buckets.h gf2_1223_cpu.h gf2_1223_internal.h gf2_1223_masks.h gf2_1223_pool.h gf2_1223_sha256.h gf2_1223_system.h gf2_1223_wiping.h
PROGRAMS = build/selftest build/secrets build/bench
COMPILE = $(CC) -std=c99 $(CPPFLAGS) $(CFLAGS) $(THREADS)

# build/settings records these, and a change in any of them builds everything again.
SETTINGS = CC VERSIONS CPPFLAGS CFLAGS LDFLAGS AR THREADS
VERSIONS = $(shell $(CC) --version 2>/dev/null | sed 1q)
recorded = $(shell sed -n 's/^$1=//p' build/settings 2>/dev/null)
given = $(filter command environment,$(origin $1))

# A plain `sudo make install` installs what was built. So, unless it names another compiler, it
# takes from the record each setting that it is not given.
ifeq ($(filter-out install% uninstall,$(or $(MAKECMDGOALS),all)),)
ifeq ($(if $(call given,CC),$(CC),$(call recorded,CC)),$(call recorded,CC))
$(foreach name,$(filter $(SETTINGS),$(shell sed 's/=.*//' build/settings 2>/dev/null)), \
	$(if $(call given,$(name)),,$(eval $(name) := $$(call recorded,$(name)))))
endif
endif

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
APPLE = $(findstring apple,$(MACHINE))
WINDOWS = $(strip $(foreach name,mingw cygwin windows,$(findstring $(name),$(MACHINE))))

absolute = $(if $(filter /%,$(firstword $1))$(findstring :,$1),$1,$2/$1)
prefix = $(call absolute,$(patsubst ~/%,$(HOME)/%,$(or $(PREFIX),/)),$(CURDIR))
libdir = $(call absolute,$(LIBDIR),$(prefix))
includedir = $(call absolute,$(INCLUDEDIR),$(prefix))

# Programs load SHARED, and the linker looks for LINKED.
ifneq ($(WINDOWS),)
SHARED = libgf2_1223-$(ABI).dll
LINKED = libgf2_1223.dll.a
SHARED_FLAGS = -shared gf2_1223.def -Wl,--out-implib,build/$(LINKED)
shareddir = $(call absolute,$(BINDIR),$(prefix))
else ifneq ($(APPLE),)
SHARED = libgf2_1223.$(ABI).dylib
LINKED = libgf2_1223.dylib
SHARED_FLAGS = -dynamiclib -install_name "$(libdir)/$(SHARED)" -Wl,-exported_symbols_list,build/exports
EXPORTS = sed -n 's/^    /_/p' gf2_1223.def
# It holds its own path, so it is linked again for each PREFIX.
.PHONY: build/$(SHARED)
else
SHARED = libgf2_1223.so.$(ABI)
LINKED = libgf2_1223.so
SHARED_FLAGS = -shared -Wl,-soname,$(SHARED) -Wl,--version-script=build/exports
EXPORTS = (echo '{ global:'; sed -n 's/^    .*/&;/p' gf2_1223.def; echo 'local: *; };')
endif
shareddir ?= $(libdir)

# Flags may hide the functions of libgf2_1223.a, but a shared library must show its public ones.
VISIBLE_OBJECTS = $(SOURCES:%.c=build/%.visible.o) $(ASSEMBLED)
SHARED_OBJECTS = $(if $(findstring -fvisibility,$(COMPILE)),$(VISIBLE_OBJECTS),$(OBJECTS))
BUILT = libgf2_1223.a $(sort $(OBJECTS) $(VISIBLE_OBJECTS)) $(PROGRAMS) build/constant_time build/$(SHARED)

# No built-in rules: one of them would link a source file over its namesake.
.SUFFIXES:
.DELETE_ON_ERROR:
.PHONY: all shared test secrets constant-time bench clean
.PHONY: install install-static install-shared install-interface uninstall

all: libgf2_1223.a

libgf2_1223.a: $(OBJECTS)
	rm -f $@
	$(AR) rcs $@ $(OBJECTS)

shared: build/$(SHARED)

build/$(SHARED): $(SHARED_OBJECTS) gf2_1223.def
	$(if $(EXPORTS),$(EXPORTS) >build/exports)
	$(COMPILE) $(LDFLAGS) -o $@ $(SHARED_OBJECTS) $(SHARED_FLAGS)
	$(if $(WINDOWS),,ln -sf $(SHARED) build/$(LINKED))

ifneq ($(foreach name,$(SETTINGS),$(name)=$($(name))),$(shell cat build/settings 2>/dev/null))
.PHONY: build/settings
endif

# The old files go first, so that neither a failed run nor a coarse clock can pass them off as new.
build/settings:
	@mkdir -p build && rm -f $(BUILT) build/$(LINKED) build/exports $@
	@printf '%s\n' $(foreach name,$(SETTINGS),'$(name)=$(subst ','\'',$($(name)))') >$@

$(BUILT): build/settings

build/%.o: %.c $(HEADERS)
	$(COMPILE) -fPIC -c -o $@ $<

build/%.visible.o: %.c $(HEADERS)
	$(COMPILE) -fPIC -fvisibility=default -c -o $@ $<

$(PROGRAMS): build/%: tests/%.c tests/known_answers.h tests/secret_calls.h tests/timing.h libgf2_1223.a
	$(COMPILE) $(LDFLAGS) -o $@ $< libgf2_1223.a

CHECK_SECRETS = $(or $(VALGRIND),valgrind) -q build/secrets $(if $(FORCE),--force)

test: build/selftest $(if $(VALGRIND),build/secrets)
	$(RUN) build/selftest
	$(if $(VALGRIND),$(CHECK_SECRETS))

secrets: build/secrets
	$(CHECK_SECRETS)

# Bound at once, since a lazy binding would lengthen a function's first trace.
build/constant_time: tests/constant_time.c tests/traces.c $(wildcard tests/*.h) libgf2_1223.a
	$(COMPILE) $(LDFLAGS) -Wl,-z,now -o $@ $< tests/traces.c libgf2_1223.a

# Traces need x86-64 Linux. Elsewhere valgrind takes their place.
IS_64_BITS = $(if $(filter -m32 -mx32,$(COMPILE))$(filter %x32,$(MACHINE)),,$(filter x86_64-%,$(MACHINE)))
ifneq ($(and $(IS_64_BITS),$(findstring linux,$(MACHINE))),)
constant-time: build/constant_time
	$(RUN) build/constant_time $(LEVEL)
else ifeq ($(RUN),)
constant-time:
	@command -v $(firstword $(VALGRIND) valgrind) >/dev/null || { echo "constant-time: NOT CHECKED. \
	Traces need x86-64 Linux, and this build needs valgrind in their place: install it."; exit 2; }
	$(MAKE) build/secrets
	$(or $(VALGRIND),valgrind) -q build/secrets --every-level
else
constant-time:
	@echo "constant-time: NOT CHECKED. Traces need x86-64 Linux, and valgrind cannot run under \
	RUN. Run this on the target itself."; exit 2
endif

bench: build/bench
	$(RUN) build/bench

install: install-static install-shared

install-static: libgf2_1223.a install-interface
	install -m 644 libgf2_1223.a "$(DESTDIR)$(libdir)"

install-shared: build/$(SHARED) install-interface
	install -d "$(DESTDIR)$(shareddir)"
	install -m 755 build/$(SHARED) "$(DESTDIR)$(shareddir)"
	$(if $(WINDOWS),install -m 644 build/$(LINKED),ln -sf $(SHARED)) "$(DESTDIR)$(libdir)/$(LINKED)"

# pkg-config wants the spaces in a path escaped.
install-interface:
	install -d "$(DESTDIR)$(includedir)" "$(DESTDIR)$(libdir)/pkgconfig"
	install -m 644 gf2_1223.h "$(DESTDIR)$(includedir)"
	{ printf '%s\n' "prefix=$(prefix)" "libdir=$(call absolute,$(LIBDIR),\$${prefix})" \
		"includedir=$(call absolute,$(INCLUDEDIR),\$${prefix})" '' | sed 's/ /\\ /g' && \
	printf '%s\n' 'Name: gf2_1223' 'Description: Arithmetic for GF(2^1223), generated by etagen' \
		'Version: 1' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lgf2_1223' \
		'Libs.private: $(filter-out -D%,$(THREADS))'; \
	} >"$(DESTDIR)$(libdir)/pkgconfig/gf2_1223.pc"
	chmod 644 "$(DESTDIR)$(libdir)/pkgconfig/gf2_1223.pc"

uninstall:
	rm -f "$(DESTDIR)$(includedir)/gf2_1223.h" "$(DESTDIR)$(shareddir)/$(SHARED)"
	rm -f $(foreach name,libgf2_1223.a $(LINKED) pkgconfig/gf2_1223.pc,"$(DESTDIR)$(libdir)/$(name)")

clean:
	rm -f $(BUILT) build/$(LINKED) build/exports build/settings
