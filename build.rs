//! Generates `k8s_types::api` from `proto/`; the passes are in `codegen/`.

mod codegen;

fn main() -> codegen::Result<()> {
    for input in ["build.rs", "codegen", "proto"] {
        println!("cargo::rerun-if-changed={input}");
    }
    codegen::run()
}
