//! What prost-build makes of `proto/report.proto`.

include!(concat!(env!("OUT_DIR"), "/example.v1.rs"));
