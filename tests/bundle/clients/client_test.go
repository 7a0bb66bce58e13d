// A program on two bundles: k is a tiny BN curve, and aes is GF(2^8).
package client

import (
	"encoding/json"
	"reflect"
	"sync"
	"testing"
	"unsafe"

	"etagen/aes"
	"etagen/k"
)

func TestPackedElementsAreBytes(t *testing.T) {
	// FIPS 197, section 4.2.
	var e [2]aes.Fe
	if aes.FeFromBytesMany(e[:], []byte{0x57, 0x83}) != nil || unsafe.Sizeof(e) != 2 {
		t.Fatal("two bytes are not two elements")
	}
	if product := e[0].Mul(&e[0], &e[1]); product.String() != "c1" {
		t.Fatal(product)
	}
}

func TestValuesSurviveJSON(t *testing.T) {
	var sent, received struct {
		Secret k.Fr
		Public k.G2
		Value  k.Gt
	}
	if _, err := json.Marshal(sent); err == nil {
		t.Fatal("an invalid point was written")
	}
	sent.Public.Mul(sent.Public.SetGenerator(), sent.Secret.SetUint64(5).Scalar())
	sent.Value.Pairing(new(k.G1).SetGenerator(), &sent.Public)
	text, err := json.Marshal(sent)
	if err != nil || json.Unmarshal(text, &received) != nil {
		t.Fatal(string(text), err)
	}
	if !received.Secret.Equal(&sent.Secret) || !received.Public.Equal(&sent.Public) ||
		!received.Value.Equal(&sent.Value) {
		t.Fatal(received)
	}
	for _, bad := range []string{"no hex", "0401"} {
		point := sent.Public
		if point.UnmarshalText([]byte(bad)) == nil || point.IsValid() {
			t.Error("it took", bad)
		}
	}
}

// cgo refuses a void pointer into memory that holds Go's pointers.
func TestValuesMayLieAmongPointers(t *testing.T) {
	key := &struct {
		name   *string
		secret k.Fr
		public k.G1
	}{name: new(string)}
	key.public.Mul(key.public.SetGenerator(), key.secret.SetUint64(5).Scalar())
	key.secret.Wipe()
	key.public.Wipe()
	if !key.secret.IsZero() || key.public.IsValid() {
		t.Fatal("it was not wiped")
	}
}

func TestAPoolMayCloseWhileItIsInUse(t *testing.T) {
	pool, err := k.NewPool(2)
	if err != nil {
		t.Fatal(err)
	}
	p, q := new(k.G1).SetGenerator(), new(k.G2).SetGenerator()
	var callers sync.WaitGroup
	for i := 0; i < 8; i++ {
		callers.Add(1)
		go func() {
			defer callers.Done()
			var r k.Gt
			if r.PairingMT(pool, p, q) != nil || !r.Equal(new(k.Gt).Pairing(p, q)) {
				t.Error("the pairing is wrong")
			}
			pool.Close()
		}()
	}
	callers.Wait()
}

// Each method gets valid operands but for one, and must refuse that.
func TestNoMethodTakesAnInvalidOperand(t *testing.T) {
	p, q := new(k.G1).SetGenerator(), new(k.G2).SetGenerator()
	valid := map[reflect.Type]reflect.Value{}
	for _, value := range []any{
		p, q, new(k.Gt).SetOne(), new(k.G1Prepared).Prepare(p), new(k.G2Prepared).Prepare(q),
	} {
		valid[reflect.TypeOf(value).Elem()] = reflect.ValueOf(value).Elem()
	}
	holdsPoints := func(kind reflect.Type) bool {
		isIndirect := kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice
		return isIndirect && valid[kind.Elem()].IsValid()
	}
	argument := func(kind reflect.Type, isValid bool) reflect.Value {
		value := reflect.Zero(kind)
		if kind.Kind() == reflect.Pointer {
			value = reflect.New(kind.Elem())
		} else if kind.Kind() == reflect.Slice {
			value = reflect.MakeSlice(kind, 1, 1)
		}
		if isValid && holdsPoints(kind) {
			reflect.NewAt(kind.Elem(), value.UnsafePointer()).Elem().Set(valid[kind.Elem()])
		}
		return value
	}
	refusals := 0
	for kind := range valid {
		for m := 0; m < reflect.PointerTo(kind).NumMethod(); m++ {
			method := reflect.PointerTo(kind).Method(m)
			for bad := 0; bad < method.Type.NumIn(); bad++ {
				if !holdsPoints(method.Type.In(bad)) || (bad == 0 && !readsReceiver(method)) {
					continue
				}
				var arguments []reflect.Value
				for i := 0; i < method.Type.NumIn(); i++ {
					arguments = append(arguments, argument(method.Type.In(i), i != bad))
				}
				if refusals++; complaint(method.Func, arguments) != k.ErrInvalid {
					t.Errorf("%v.%s takes an invalid operand %d", kind, method.Name, bad)
				}
			}
		}
	}
	if refusals < 50 {
		t.Errorf("only %d calls were tried", refusals)
	}
}

// Tests and encoders do.
func readsReceiver(method reflect.Method) bool {
	if method.Type.NumOut() == 0 || method.Name == "IsValid" {
		return false
	}
	return method.Type.Out(0).Kind() == reflect.Bool || method.Type.Out(0).Kind() == reflect.Slice
}

func complaint(function reflect.Value, arguments []reflect.Value) (cause any) {
	defer func() {
		if panicked := recover(); panicked != nil {
			cause = panicked
		}
	}()
	results := function.Call(arguments)
	return results[len(results)-1].Interface()
}
