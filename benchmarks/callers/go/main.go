// Prints a line for each batch: its name, and in each round the module's time over the C call's.
// The C calls are made from a loop in C, so that the crossing into C counts against the module.
package main

/*
#cgo CFLAGS: -O2 -DK_NO_LINK_CHECK
#cgo linux LDFLAGS: -Wl,--unresolved-symbols=ignore-all
#include "k/k.h"
#include <time.h>

enum { PRODUCTS, SUM, MULTIPLES, HASHES, PAIRINGS };

static double seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void repeat(int task, int times, void *r, void *a, void *b, size_t n)
{
    const uint8_t *messages[64];
    size_t lengths[64];

    for (size_t i = 0; task == HASHES && i < n; i++) {
        messages[i] = (uint8_t *)a + i * K_SCALAR_BYTES;
        lengths[i] = K_SCALAR_BYTES;
    }
    while (times-- > 0) {
        switch (task) {
        case PRODUCTS: k_fr_mul_many(r, a, b, n); break;
        case SUM: k_g1_sum(r, a, n); break;
        case MULTIPLES: k_g1_mul_many(r, a, b, n); break;
        case HASHES: k_g1_hash_many(r, messages, lengths, n, (const uint8_t *)"tag", 3); break;
        case PAIRINGS: k_pairing_many(r, a, b, n); break;
        }
    }
}
*/
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"

	"etagen/k"
)

const rounds, sampleSeconds = 41, 0.002

// since gives this thread's seconds. Go's monitor thread wakes for each long call into C, on
// another core, and delays nothing here.
func since(start C.double) float64 {
	return float64(C.seconds() - start)
}

func race[R, A, B any](name string, task C.int, r []R, a []A, b []B, safe func() error) {
	bare := func(times int) float64 {
		start := C.seconds()
		results, left, right := unsafe.Pointer(&r[0]), unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0])
		C.repeat(task, C.int(times), results, left, right, C.size_t(len(a)))
		return since(start)
	}
	times := int(sampleSeconds/bare(1)) + 1
	fmt.Print(name)
	for round := 0; round < rounds; round++ {
		before, start := bare(times), C.seconds()
		for i := 0; i < times; i++ {
			if err := safe(); err != nil {
				panic(err)
			}
		}
		own := since(start)
		fmt.Print(" ", 2*own/(before+bare(times)))
	}
	fmt.Println()
}

func main() {
	runtime.LockOSThread()
	a, p, q := make([]k.Fr, 1024), make([]k.G1, 512), make([]k.G2, 16)
	for i := range a {
		a[i].Inv(a[i].SetUint64(uint64(i + 1)))
	}
	for i := range p {
		p[i].Mul(p[i].SetGenerator(), a[i].Scalar())
	}
	for i := range q {
		q[i].Mul(q[i].SetGenerator(), a[i].Scalar())
	}
	scalars, messages := k.Scalars(a[:64]), make([][]byte, 64)
	for i := range messages {
		messages[i] = scalars[i][:]
	}
	products, points, values := make([]k.Fr, len(a)), make([]k.G1, 64), make([]k.Gt, len(q))

	race("products", C.PRODUCTS, products, a, a, func() error {
		return k.FrMulMany(products, a, a)
	})
	race("sum", C.SUM, points, p, p, func() error {
		points[0].Sum(p)
		return nil
	})
	race("multiples", C.MULTIPLES, points, p[:64], scalars, func() error {
		return k.G1MulMany(points, p[:64], scalars)
	})
	race("hashes", C.HASHES, points, scalars, scalars, func() error {
		_, err := k.G1HashMany(messages, []byte("tag"))
		return err
	})
	race("pairings", C.PAIRINGS, values, p[:16], q, func() error {
		return k.PairingMany(values, p[:16], q)
	})
}
