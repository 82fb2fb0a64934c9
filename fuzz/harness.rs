// The rest of every target, after its `mod target`.

#[path = "../tests/mutations/mutate.rs"]
mod mutate;
#[path = "../tests/mutations/support.rs"]
#[allow(dead_code, reason = "each target uses a part")]
mod support;

fn write_seeds() {
    let Some(directory) = std::env::var_os("WRITE_SEEDS_TO") else { return };
    for (number, seed) in target::seeds().iter().enumerate() {
        std::fs::write(std::path::Path::new(&directory).join(format!("seed-{number}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
    target::check(input);
});

// Changing bytes alone seldom keeps the lengths of protobuf or the brackets of JSON right.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], len: usize, max_len: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    match rng.bool().then(|| mutate::mutate(&mut rng, &data[..len])) {
        Some(mutant) if mutant.len() <= max_len => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, len, max_len),
    }
});
