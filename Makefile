# Needs Python 3.11 or later, make and a C compiler. `make tools` installs the rest on Debian.

PYTHON ?= python3
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
# More arguments for pytest or the benchmark, as in: make bench ARGS='--json pairing'
ARGS =
# How long `make fuzz` runs each of its six targets.
FUZZ_SECONDS = 180
# How many bundles `make sweep` builds, and from which case on. Without a seed it draws one.
COUNT = 100
FIRST = 0
SEED =
# How many primes `make sweep-primes` tries, from FIRST on.
PRIMES = 400

BIN = .venv/bin
CORES = $(shell getconf _NPROCESSORS_ONLN)
ENVIRONMENT = .venv/installed

PACKAGES = binutils clang clang-format clang-tidy cmake g++ gcc gcc-mingw-w64-x86-64-win32 git \
	libclang-rt-dev llvm nasm openssl pari-gp python3-peachpy python3-venv qemu-user valgrind wine wine64
# The tests run what this processor cannot in emulators.
PACKAGES += bochs bochs-term bochsbios vgabios gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
	gcc-arm-linux-gnueabihf libc6-dev-armhf-cross gcc-s390x-linux-gnu libc6-dev-s390x-cross \
	gcc-riscv64-linux-gnu
# For the ways to vendor a bundle, and for completion. A Go or Rust from elsewhere is kept.
# Debian 12's plain cargo is older than the 1.85 that a bundle's crate needs.
PACKAGES += fish lld pkgconf zsh $(if $(shell command -v go),,golang-go) \
	$(if $(shell command -v cargo),,cargo-web rust-web-clippy)
# libgf2x-dev gives clang-tidy a header. The benchmark builds the gf2x that it times.
BENCHMARK_PACKAGES = dpkg-dev libflint-dev libgf2x-dev libntl-dev libssl-dev
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)
APT = $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get

C_FOLDERS = benchmarks/probes examples runtime tests/fuzz tests/support
C_FOLDERS += examples/ecdh examples/ethereum examples/mceliece examples/polyval
C_FOLDERS += examples/reed-solomon examples/x25519
C_FOLDERS += examples/vendoring examples/vendoring/cpp examples/vendoring/two-bundles
C_FILES = $(wildcard $(C_FOLDERS:=/*.c) $(C_FOLDERS:=/*.h))
CXX_FILES = $(wildcard $(C_FOLDERS:=/*.cpp))
# A header is checked as a file of its own, where it may have macros alone, or no callers.
TIDY_FLAGS = -Wall -Wextra -Wpedantic -Wno-unused-function -Wno-empty-translation-unit
TIDY_FLAGS += -Wno-unused-const-variable -Iruntime -isystem build/lint
TIDY_FLAGS += -isystem .venv/lib/python*/site-packages/unicorn/include
# Some examples include bundles with other prefixes.
LINT_PREFIXES = fast plain
TIDY_FLAGS += $(addprefix -isystem build/lint-,$(LINT_PREFIXES) curve gf c25519 bn)
ON_BLS12_381 = $(wildcard examples/ethereum/*.c) benchmarks/probes/subject_etagen_prime.c
ON_BLS12_381 += benchmarks/probes/subject_etagen_field.c benchmarks/probes/subject_etagen_x25519.c
ON_BYTES = $(wildcard examples/reed-solomon/*.[ch]) benchmarks/probes/subject_etagen_shards.c

VERTICAL_IF_IT_RUNS = import json, sys; \
	rows = json.load(sys.stdin)["combinations"]; \
	print("--mode vertical" * any(r["mode"] == "vertical" and r["runs_here"] for r in rows))

.PHONY: help environment demo test test-all sweep sweep-primes lint lint-python lint-c tools \
	generated bench fuzz clean

help:
	@echo 'make demo       generate GF(2^1223), build it, test it and time a pairing'
	@echo 'make test       run the tests'
	@echo 'make test-all   run the cases that CI leaves out too, and then the sweep'
	@echo 'make sweep      prove, build and test random requests: COUNT=100 SEED=1 ARGS=--no-build'
	@echo 'make sweep-primes  the same for primes at the edges of words and digits: PRIMES=400'
	@echo 'make lint       check style, types and imports'
	@echo 'make bench      measure against the targets and the peers'
	@echo 'make fuzz       fuzz the decoders and the parsers'
	@echo 'make generated  write the bundles in generated/ again'
	@echo 'make tools      install the Debian packages that test, lint and bench use'
	@echo 'make clean      remove what was built, but keep .venv'

environment: $(ENVIRONMENT)

$(ENVIRONMENT): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test,lint]'
	touch $@

demo: $(ENVIRONMENT)
	@mode=$$($(BIN)/etagen list --json | $(BIN)/python -c '$(VERTICAL_IF_IT_RUNS)') && set -x && \
		$(BIN)/etagen --field 2^1223 --isa native $$mode --output build/demo
	$(MAKE) -C build/demo test build/bench
	build/demo/build/bench pairing pairing_many

test: $(ENVIRONMENT)
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

test-all: $(ENVIRONMENT)
	$(BIN)/pytest -n auto --dist worksteal --wide $(ARGS)
	$(MAKE) sweep sweep-primes ARGS=

sweep: $(ENVIRONMENT)
	PYTHONPATH=tests $(BIN)/python -m sweep --count $(COUNT) --first $(FIRST) $(SEED:%=--seed %) $(ARGS)

sweep-primes: $(ENVIRONMENT)
	PYTHONPATH=tests $(BIN)/python -m sweep.primes $(PRIMES) $(FIRST) $(ARGS)

lint: lint-python lint-c

lint-python: $(ENVIRONMENT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# The C of the tests and the benchmark includes a bundle's k.h. This one has every section.
lint-c: $(ENVIRONMENT)
	$(CLANG_FORMAT) --dry-run --Werror $(C_FILES) $(CXX_FILES) tests/fuzz/*.inc
	$(BIN)/etagen --field 2^239 --isa avx2 --mode vertical --prefix k -o build/lint \
		--formulas examples/ecdh/b233.py >/dev/null
	for prefix in $(LINT_PREFIXES); do \
		$(BIN)/etagen --field 2^128 --prefix $$prefix -o build/lint-$$prefix >/dev/null || exit; \
	done
	$(BIN)/etagen --field 2^283 --isa portable --only field --formulas examples/ecdh/k283.py \
		--prefix curve -o build/lint-curve >/dev/null
	$(BIN)/etagen --field 2^12 --isa portable --formulas examples/mceliece/goppa.py \
		--prefix gf -o build/lint-gf >/dev/null
	$(BIN)/etagen --field curve25519 --isa portable --formulas examples/x25519/x25519.py \
		--prefix c25519 -o build/lint-c25519 >/dev/null
	$(BIN)/etagen --field bls12-381 --isa portable --formulas examples/x25519/x25519.py \
		--prefix k -o build/lint-bls >/dev/null
	$(BIN)/etagen --field bn254 --isa portable --prefix bn -o build/lint-bn >/dev/null
	$(BIN)/etagen --field reed-solomon --isa portable --formulas examples/reed-solomon/shards.py \
		--prefix k -o build/lint-bytes >/dev/null
	printf '%s\n' $(filter-out $(ON_BLS12_381) $(ON_BYTES),$(C_FILES)) | \
		xargs -P $(CORES) -I FILE $(CLANG_TIDY) --quiet FILE -- -x c -std=gnu99 $(TIDY_FLAGS)
	$(CLANG_TIDY) --quiet $(ON_BYTES) -- -x c -std=gnu99 -isystem build/lint-bytes $(TIDY_FLAGS)
	$(CLANG_TIDY) --quiet $(ON_BLS12_381) -- -x c -std=gnu99 -isystem build/lint-bls $(TIDY_FLAGS)
	$(CLANG_TIDY) --quiet $(CXX_FILES) -- -std=c++17 $(TIDY_FLAGS)

# One broken third-party list fails the update; the install shows whether that mattered.
tools:
	-$(APT) update
	$(APT) install --yes --no-install-recommends $(PACKAGES) $(BENCHMARK_PACKAGES)

generated: $(ENVIRONMENT)
	for manifest in generated/*/etagen.json; do \
		$(BIN)/etagen regenerate "$${manifest%/*}" || exit; \
	done

bench: $(ENVIRONMENT)
	@$(BIN)/python -m benchmarks $(ARGS)

fuzz: $(ENVIRONMENT)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[fuzz]'
	PYTHONPATH=tests $(BIN)/python -m fuzz --seconds $(FUZZ_SECONDS) $(ARGS)

clean:
	rm -rf build dist generated/*/build generated/*/*.a
	rm -rf .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
	find benchmarks generator runtime templates tests -name __pycache__ -prune -exec rm -rf {} +
