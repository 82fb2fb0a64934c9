//! One object of every kind as Go wrote it; `cargo xtask conformance objects --write-vectors` writes them.

use std::collections::BTreeSet;

use k8s_types::{AnyObject, ByteString, DecodeOptions, KindInfo, json};

#[test]
fn every_kind_that_is_compiled_in_has_gos_bytes_in_four_directions() {
    let mut covered = BTreeSet::new();
    for line in include_str!("data/vectors.tsv").lines() {
        let [api_version, kind, text, base64] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        if KindInfo::find(api_version, kind).is_none() {
            continue;
        }
        // A Table has no protobuf.
        let body: ByteString = json::from_str(&format!("\"{base64}\"")).unwrap();
        for input in [text.as_bytes(), &body].into_iter().filter(|input| !input.is_empty()) {
            let object = AnyObject::from_slice(input).unwrap();
            assert_eq!(object.list_unknown_fields(), [], "{api_version} {kind}");
            assert_eq!(json::to_string(&object).unwrap(), text, "{api_version} {kind}");
            assert!(object.to_protobuf().unwrap_or_default() == *body, "{api_version} {kind}");
        }
        covered.insert((api_version, kind));
    }
    for info in KindInfo::all().filter(|info| !covered.contains(&(info.api_version, info.kind))) {
        assert_round_trip_without_go(info);
    }
}

/// The pinned Go release cannot write these. `cargo xtask conformance objects --shared` has upstream's old fixtures.
fn assert_round_trip_without_go(info: &KindInfo) {
    let (api_version, kind) = (info.api_version, info.kind);
    let members = match kind.trim_end_matches("List") {
        "ApplyOptions" => r#""force":true,"fieldManager":"m""#,
        "PodSecurityPolicy" => r#""metadata":{},"spec":{"privileged":true,"seLinux":{"rule":"RunAsAny"}}"#,
        "HorizontalPodAutoscaler" if api_version.contains("v2beta") => r#""metadata":{},"spec":{"maxReplicas":3}"#,
        _ => panic!("{api_version} {kind} has no vector"),
    };
    let members = if kind.ends_with("List") { format!(r#""items":[{{{members}}}]"#) } else { members.into() };
    let text = format!(r#"{{"kind":"{kind}","apiVersion":"{api_version}",{members}}}"#);
    let object: AnyObject = json::from_str_with(&text, &DecodeOptions::new().strict(true)).unwrap();
    assert_eq!(AnyObject::from_slice(&object.to_protobuf().unwrap()).unwrap(), object);
}
