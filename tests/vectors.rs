//! One object of every kind as Go wrote it; `cargo xtask conformance objects --write-vectors` writes them.

use std::collections::BTreeSet;

use k8s_types::{AnyObject, ByteString, KindInfo, json};

#[test]
fn every_kind_that_is_compiled_in_has_gos_bytes_in_four_directions() {
    let mut covered = BTreeSet::new();
    for line in include_str!("data/vectors.tsv").lines() {
        let [api_version, kind, text, base64] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        if KindInfo::find(api_version, kind).is_none() {
            continue;
        }
        let body: ByteString = json::from_str(&format!("\"{base64}\"")).unwrap();
        for input in [text.as_bytes(), &body] {
            let object = AnyObject::from_slice(input).unwrap();
            assert_eq!(object.list_unknown_fields(), [], "{api_version} {kind}");
            assert_eq!(json::to_string(&object).unwrap(), text, "{api_version} {kind}");
            assert!(object.to_protobuf().unwrap() == *body, "{api_version} {kind}");
        }
        covered.insert((api_version, kind));
    }
    let missed: Vec<_> =
        KindInfo::all().map(|info| (info.api_version, info.kind)).filter(|name| !covered.contains(name)).collect();
    assert_eq!(missed, []);
}
