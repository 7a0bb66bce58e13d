//! Prints a line for each batch: its name, and in each round the crate's time over the C call's.

use std::ffi::{c_int, c_long};
use std::hint::black_box;

use k::{Fr, Gt, Scalar, G1, G2};

extern "C" {
    fn clock() -> c_long;
    fn k_fr_mul_many(r: *mut Fr, a: *const Fr, b: *const Fr, n: usize) -> c_int;
    fn k_g1_sum(r: *mut G1, p: *const G1, n: usize);
    fn k_g1_mul_many(r: *mut G1, p: *const G1, scalars: *const Scalar, n: usize) -> c_int;
    fn k_g1_hash_many(
        r: *mut G1,
        messages: *const *const u8,
        lengths: *const usize,
        n: usize,
        tag: *const u8,
        tag_length: usize,
    ) -> c_int;
    fn k_pairing_many(r: *mut Gt, p: *const G1, q: *const G2, n: usize) -> c_int;
}

const ROUNDS: usize = 41;
const SAMPLE_SECONDS: f64 = 0.002;

/// Both write to the same results.
fn race<R, A, B>(name: &str, r: &mut R, safe: impl Fn(&mut R) -> A, bare: impl Fn(&mut R) -> B) {
    fn seconds<R, T>(times: usize, r: &mut R, work: impl Fn(&mut R) -> T) -> f64 {
        let start = unsafe { clock() }; // Without what other processes take.
        (0..times).for_each(|_| drop(black_box(work(r))));
        (unsafe { clock() } - start).max(1) as f64 / 1e6
    }

    let times = (SAMPLE_SECONDS / seconds(1, r, &bare)) as usize + 1;
    print!("{name}");
    for _ in 0..ROUNDS {
        let (before, own) = (seconds(times, r, &bare), seconds(times, r, &safe));
        print!(" {}", 2.0 * own / (before + seconds(times, r, &bare)));
    }
    println!();
}

fn main() {
    let a: Vec<Fr> = (1..=1024).map(|i| Fr::from(i).inv()).collect();
    let scalars = Fr::to_scalars(&a[..64]);
    let p: Vec<G1> = a[..512].iter().map(|a| G1::generator() * a).collect();
    let q: Vec<G2> = a[..16].iter().map(|a| G2::generator() * a).collect();
    let messages: Vec<_> = scalars.iter().map(|scalar| scalar.as_ptr()).collect();
    let lengths = [k::SCALAR_BYTES; 64];

    race(
        "products",
        &mut a.clone(),
        |r| Fr::mul_many(r, &a, &a).unwrap(),
        |r| unsafe { k_fr_mul_many(r.as_mut_ptr(), a.as_ptr(), a.as_ptr(), a.len()) },
    );
    race(
        "sum",
        &mut G1::infinity(),
        |r| *r = G1::sum(&p),
        |r| unsafe { k_g1_sum(r, p.as_ptr(), p.len()) },
    );
    race(
        "multiples",
        &mut [G1::infinity(); 64],
        |r| G1::mul_many(r, &p[..64], &scalars).unwrap(),
        |r| unsafe { k_g1_mul_many(r.as_mut_ptr(), p.as_ptr(), scalars.as_ptr(), 64) },
    );
    let (messages, lengths) = (messages.as_ptr(), lengths.as_ptr());
    race(
        "hashes",
        &mut [G1::infinity(); 64],
        |_| G1::hash_many(&scalars, b"tag").unwrap(),
        |r| unsafe { k_g1_hash_many(r.as_mut_ptr(), messages, lengths, 64, b"tag".as_ptr(), 3) },
    );
    race(
        "pairings",
        &mut [Gt::one(); 16],
        |r| k::pairing_many(r, &p[..16], &q).unwrap(),
        |r| unsafe { k_pairing_many(r.as_mut_ptr(), p.as_ptr(), q.as_ptr(), 16) },
    );
}
