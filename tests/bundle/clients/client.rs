//! A program on two bundles: k is a tiny BN curve, and aes is GF(2^8).

use std::hint::black_box;
use std::panic::catch_unwind;

use k::{G1, G2};
use zeroize::Zeroize;

#[test]
fn each_bundle_has_its_own_field() {
    // FIPS 197, section 4.2.
    let [a, b] = [0x57, 0x83].map(|byte| aes::Fe::from_bytes(&[byte]).unwrap());
    assert_eq!((a * b).to_bytes(), [0xc1]);
    assert_eq!(
        k::Fe::from(0x57) * k::Fe::from(0x83),
        k::Fe::from(0x57 * 0x83)
    );
}

#[test]
fn the_groups_pass_the_tests_of_the_crate_group() {
    group::tests::curve_tests::<G1>();
    group::tests::curve_tests::<G2>();
    group::tests::random_wnaf_tests::<G1>();
    group::tests::random_uncompressed_encoding_tests::<G2>();
}

#[test]
fn a_zeroized_point_is_valid() {
    let mut point = G1::generator();
    point.zeroize();
    assert!(point.is_infinity());
}

#[test]
fn wipe_after_clears_what_rust_left() {
    #[inline(never)]
    fn leave_secret() -> *const u64 {
        black_box(&[black_box(0x5ec2e7_u64); 1024]).as_ptr()
    }

    // The array's lowest word lies far below the frames of the calls that read it.
    let remains = |place: *const u64| unsafe { place.read_volatile() };
    assert_eq!(remains(leave_secret()), 0x5ec2e7);
    assert_eq!(remains(k::wipe_after(32 * 1024, leave_secret)), 0);
    assert!(catch_unwind(|| k::wipe_after(0, || panic!("it crosses no C"))).is_err());
}
