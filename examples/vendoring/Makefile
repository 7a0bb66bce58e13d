# Each target is one way to take a bundle into a project: it lays the project out in a folder of
# its own, generates the bundle, builds and runs. Try: make cmake-package FIELD=bn254

FIELD = 2^163
ISA = auto
ETAGEN = "$(or $(abspath $(wildcard ../../.venv/bin/etagen)),etagen)"
CFLAGS ?= -O2
BUILD = ../../build/examples/vendoring

WAYS = sources amalgamation pkg-config cmake-subdirectory cmake-package cmake-function \
	cpp rust go two-bundles
P = "$(abspath $(BUILD))/$@"
PROJECT = rm -rf $P && mkdir -p $P && cp -R $(if $(wildcard $@),$@/.) $1 $P
GENERATE = $(ETAGEN) --field '$(FIELD)' --isa $(ISA) --prefix k -o $P/k >/dev/null

.PHONY: all $(WAYS)

all: $(WAYS)

# Only a C library that keeps threads apart, as glibc did before 2.34, needs -pthread.
sources:
	$(call PROJECT,main.c)
	$(GENERATE)
	cd $P && $(CC) $(CFLAGS) -Ik main.c k/*.c -pthread -o main && ./main

amalgamation:
	$(call PROJECT,main.c)
	$(GENERATE) --amalgamate
	cd $P && mv k/k.c k/k.h . && rm -r k
	cd $P && $(CC) $(CFLAGS) main.c k.c -pthread -o main && ./main

# A linker prefers the shared library, so the static one is linked while it is alone.
pkg-config: export PKG_CONFIG_PATH = usr/lib/pkgconfig
pkg-config:
	$(call PROJECT,main.c)
	$(GENERATE)
	$(MAKE) -C $P/k install-static PREFIX=$P/usr
	cd $P && $(CC) main.c $$(pkg-config --static --cflags --libs k) -o static && ./static
	$(MAKE) -C $P/k install-shared PREFIX=$P/usr
	cd $P && $(CC) main.c $$(pkg-config --cflags --libs k) -Wl,-rpath,$P/usr/lib -o shared && ./shared

cmake-subdirectory:
	$(call PROJECT,main.c)
	$(GENERATE)
	cd $P && cmake -B build && cmake --build build && build/main

cmake-package:
	$(call PROJECT,main.c)
	$(GENERATE)
	cd $P && cmake -S k -B k/build && cmake --build k/build --target k
	cd $P && cmake --install k/build --prefix $P/usr && rm -r k
	cd $P && cmake -B build -DCMAKE_PREFIX_PATH=$P/usr && cmake --build build && build/main

cmake-function:
	$(call PROJECT,main.c)
	cd $P && cmake -B build -DETAGEN_EXECUTABLE="$$(command -v $(ETAGEN))" \
		'-DFIELD=$(FIELD)' -DISA=$(ISA)
	cd $P && cmake --build build && build/main

cpp:
	$(PROJECT)
	$(GENERATE) --amalgamate
	cd $P && $(CC) $(CFLAGS) -c k/k.c && $(CXX) -Ik main.cpp k.o -pthread -o main && ./main

# These two sign a message, which needs a pairing.
rust go: FIELD = bls12-381

rust:
	$(PROJECT)
	$(GENERATE) --bindings rust
	cd $P && cargo run --quiet

go:
	$(PROJECT)
	$(GENERATE) --bindings go
	cd $P && go mod vendor && rm -r k && go run .

# Every object of both is linked, so a name that they shared would be an error.
two-bundles:
	$(PROJECT)
	$(ETAGEN) --field '$(FIELD)' --isa portable --prefix plain -o $P/plain >/dev/null
	$(ETAGEN) --field '$(FIELD)' --isa $(ISA) --prefix fast -o $P/fast >/dev/null
	cd $P && $(CC) $(CFLAGS) -fPIC -c plain/*.c fast/*.c
	cd $P && $(CC) -Iplain -Ifast main.c *.o -pthread -o one-program && ./one-program
	cd $P && $(CC) -shared *.o -pthread -o libboth.so
	cd $P && $(CC) -Iplain -Ifast main.c -L. -lboth -Wl,-rpath,$P -o one-library && ./one-library
