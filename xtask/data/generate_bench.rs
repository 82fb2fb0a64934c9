//! The program that `cargo xtask bench-generate` builds on each generator's code. It needs glibc.

include!("imports.rs");

/// glibc's `mallinfo2`, whose eighth number is the bytes in use.
fn heap() -> usize {
    #[repr(C)]
    struct Counts([usize; 10]);
    unsafe extern "C" {
        safe fn mallinfo2() -> Counts;
    }
    mallinfo2().0[7]
}

fn measure<T: serde::de::DeserializeOwned + serde::Serialize + Clone>(samples: &str, group: &str, kind: &str) {
    let is_meant = |line: &&str| line.contains(&format!("\"apiVersion\":\"{group}/v1\",\"kind\":\"{kind}\""));
    let texts = Vec::from_iter(samples.lines().filter(is_meant).filter(|it| json::from_str::<T>(it).is_ok()));
    let decode = || Vec::from_iter(texts.iter().cycle().take(200 * texts.len()).map(|it| Box::new(json::from_str::<T>(it).unwrap())));
    let (before, all) = (heap(), decode());
    let bytes = (heap() - before) / all.len();
    assert!(!json::to_string(&all[0].clone()).unwrap().is_empty());
    let mut times = [(); 9].map(|()| {
        let start = std::time::Instant::now();
        drop(decode());
        start.elapsed() / all.len() as u32
    });
    times.sort();
    println!("  {} samples of {kind}: {bytes} bytes of heap and {:.1?} to decode, each", texts.len(), times[4]);
}

fn main() {
    let samples = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    measure::<Prometheus>(&samples, "monitoring.coreos.com", "Prometheus");
    measure::<Cluster>(&samples, "postgresql.cnpg.io", "Cluster");
    measure::<Certificate>(&samples, "cert-manager.io", "Certificate");
}
