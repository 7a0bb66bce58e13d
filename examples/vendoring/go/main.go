// Signs a message and verifies it, as BLS do.
package main

import (
	"fmt"
	"log"

	"etagen/k"
)

func main() {
	secret := k.Scalar{k.ScalarBytes - 1: 7} // Draw a real key at random.
	var generator, public k.G1
	public.Mul(generator.SetGenerator(), &secret)

	var hash, signature k.G2
	if err := hash.Hash([]byte("a message"), []byte("EXAMPLE-V01")); err != nil {
		log.Fatal(err)
	}
	sent := new(k.G2).Mul(&hash, &secret).BytesCompressed()

	if err := signature.SetBytes(sent); err != nil {
		log.Fatal(err)
	}
	points := []k.G1{public, *new(k.G1).Neg(&generator)}
	if ok, err := k.PairingCheck(points, []k.G2{hash, signature}); !ok {
		log.Fatal("refused: ", err)
	}
	fmt.Println("k works")
}
