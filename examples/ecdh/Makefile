# Generates ECDH on K-283 and B-233 from their formulas, and compares each with OpenSSL's.

ISA = auto
ETAGEN = $(or $(wildcard ../../.venv/bin/etagen),etagen)
CFLAGS ?= -O2 -Wall -Wextra -Wpedantic
BUILD = ../../build/examples/ecdh

.PHONY: run k283 b233

run: k283 b233

k283: FIELD = 2^283
k283: NAME = sect283k1
b233: FIELD = 2^233
b233: NAME = sect233r1

k283 b233:
	$(ETAGEN) --field $(FIELD) --only field --formulas $@.py --isa $(ISA) --prefix curve \
		--amalgamate -o $(BUILD)/$@
	$(CC) $(CPPFLAGS) $(CFLAGS) -I$(BUILD)/$@ $(LDFLAGS) ecdh.c $(BUILD)/$@/curve.c \
		-o $(BUILD)/ecdh-$@
	sh compare.sh $(BUILD)/ecdh-$@ $(NAME)
