//! Signs a message and verifies it, as BLS do.

use k::{pairing_check, Error, G1, G2, SCALAR_BYTES};

fn main() -> Result<(), Error> {
    let secret = [7; SCALAR_BYTES]; // Draw a real key at random.
    let public = G1::generator() * secret;

    let hash = G2::hash(b"a message", b"EXAMPLE-V01")?;
    let sent = (hash * secret).to_bytes_compressed();

    let signature = G2::from_bytes(&sent)?;
    let points = [public, -G1::generator()];
    assert!(pairing_check(&points, &[hash, signature])?);
    println!("k works");
    Ok(())
}
