\\ PARI/GP evaluates the polynomial that goppa.c printed, and compares every value.
numbers = readvec(getenv("VALUES"));
z = ffgen(Mod(1, 2) * (t^12 + t^3 + 1));
element(n) = subst(Pol(binary(n)), x, z) + 0 * z;
g = x^64 + Polrev(apply(element, numbers[1..64]));
wrong = #[n | n <- [0..4095], subst(g, x, element(n)) != element(numbers[65 + n])];
print(4096 - wrong, " of 4096 values agree with PARI/GP");
quit(wrong > 0);
