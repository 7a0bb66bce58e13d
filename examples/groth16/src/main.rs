//! bellman makes and verifies a Groth16 proof on a generated bls12-381, and then on the crate
//! bls12_381. Only bytes pass between the two.

use std::error::Error;
use std::time::Instant;

use bellman::{Circuit, ConstraintSystem, SynthesisError};
use getrandom::{rand_core::UnwrapErr, SysRng};
use groth16::{Parameters, Proof};
use k::traits::ff::{Field, PrimeField, PrimeFieldBits};
use k::traits::pairing::MultiMillerLoop;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The prover knows an x that gives the public input, when it is squared so many times.
struct Squares<F> {
    x: F,
    count: usize,
}

impl<F: PrimeField> Circuit<F> for Squares<F> {
    fn synthesize<CS: ConstraintSystem<F>>(self, system: &mut CS) -> Result<(), SynthesisError> {
        let (mut value, mut root) = (self.x, system.alloc(|| "x", || Ok(self.x))?);
        for step in 1..=self.count {
            value = value.square();
            let square = if step < self.count {
                system.alloc(|| "a square", || Ok(value))?
            } else {
                system.alloc_input(|| "the last square", || Ok(value))?
            };
            system.enforce(|| "squaring", |a| a + root, |b| b + root, |c| c + square);
            root = square;
        }
        Ok(())
    }
}

/// What both curves get, as bytes.
struct Task {
    count: usize,
    parameters: Vec<u8>,
    /// x, and the two numbers that blind the proof.
    secrets: [[u8; 32]; 3],
}

/// Prints the least time of some runs.
fn timed<T>(label: String, runs: usize, work: impl Fn() -> T) -> T {
    let run = |_| {
        let start = Instant::now();
        (work(), start.elapsed())
    };
    let (result, time) = (0..runs).map(run).min_by_key(|run| run.1).unwrap();
    println!("{label} in {:.3} ms", 1e3 * time.as_secs_f64());
    result
}

/// Gives its own proof. It verifies the other's, if there is one, and else its own.
fn prove_and_verify<E>(name: &str, task: &Task, other: Option<&[u8]>) -> Outcome<Vec<u8>>
where
    E: MultiMillerLoop,
    E::Fr: PrimeFieldBits<Repr = [u8; 32]>,
{
    let parameters = Parameters::<E>::read(&task.parameters[..], false)?;
    let [x, r, s] = task.secrets.map(|bytes| E::Fr::from_repr(bytes).unwrap());
    let count = task.count;
    let prove = || groth16::create_proof(Squares { x, count }, &parameters, r, s);
    let mut own = Vec::new();
    timed(format!("{name} proves"), 3, prove)?.write(&mut own)?;

    let key = groth16::prepare_verifying_key(&parameters.vk);
    let proof = Proof::read(other.unwrap_or(&own))?;
    let input = (0..count).fold(x, |value, _| value.square());
    let verify = |input| groth16::verify_proof(&key, &proof, &[input]);
    timed(format!("{name} verifies"), 50, || verify(input))?;
    assert!(verify(input + E::Fr::ONE).is_err(), "a false claim passed");
    Ok(own)
}

fn main() -> Outcome<()> {
    let count = std::env::args().nth(1).ok_or("How many constraints?")?;
    let (count, mut random) = (count.parse()?, UnwrapErr(SysRng));
    let blank = Squares {
        x: k::Fr::ZERO,
        count,
    };
    let mut task = Task {
        count,
        parameters: Vec::new(),
        secrets: [(); 3].map(|()| k::Fr::random(&mut random).to_repr()),
    };
    groth16::generate_random_parameters::<k::traits::Engine, _, _>(blank, &mut random)?
        .write(&mut task.parameters)?;

    let ours = prove_and_verify::<k::traits::Engine>("etagen", &task, None)?;
    let theirs = prove_and_verify::<bls12_381::Bls12>("bls12_381", &task, Some(&ours))?;
    assert_eq!(ours, theirs);
    println!("bls12_381 accepts the proof, and makes the same one.");
    Ok(())
}
