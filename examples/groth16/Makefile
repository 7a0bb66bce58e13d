# Lays the project out around a bundle of bls12-381, and runs it. Try: make CONSTRAINTS=1000

ISA = auto
CONSTRAINTS = 16000
ETAGEN = "$(or $(abspath $(wildcard ../../.venv/bin/etagen)),etagen)"
BUILD = ../../build/examples/groth16

.PHONY: run

run:
	mkdir -p "$(BUILD)" && cp -R Cargo.toml src "$(BUILD)"
	$(ETAGEN) --field bls12-381 --isa $(ISA) --bindings rust --prefix k -o "$(BUILD)/k" >/dev/null
	cd "$(BUILD)" && cargo run --quiet --release -- $(CONSTRAINTS)
