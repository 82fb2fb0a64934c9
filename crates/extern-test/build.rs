fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    println!("cargo::rerun-if-changed=../../proto");
    // The library's build only parses the schema. Users' compilers resolve it and check its options too.
    let index = std::fs::read_to_string("../../proto/index.tsv")?;
    protox::compile(index.lines().skip(1).filter_map(|row| row.split('\t').next()), ["../../proto"])?;
    let mut config = prost_build::Config::new();
    for (proto_path, rust_path) in k8s_types::protobuf::EXTERN_PATHS {
        config.extern_path(*proto_path, *rust_path);
    }
    // Otherwise prost would derive `Copy` for Uptime, and ContainerStateRunning is not `Copy`.
    config.boxed(".example.v1.Uptime.running");
    Ok(config.compile_fds(protox::compile(["report.proto"], ["proto", "../../proto"])?)?)
}
