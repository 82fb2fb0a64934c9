//! Whole runs, from `cases.jsonl` and `gate.jsonl`. Their live objects, etcd values and verdicts are from kube-apiserver 1.34.3.

use k8s_types::ByteString;
use serde_json::Value;

use crate::support::Folder;

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap()).collect()
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(members)) => members.iter().all(|(key, part)| contains(&whole[key], part)),
        (Value::Array(items), Value::Array(parts)) => {
            items.len() == parts.len() && items.iter().zip(parts).all(|(item, part)| contains(item, part))
        }
        _ => whole == part,
    }
}

#[test]
fn every_case_ends_as_recorded() {
    for line in include_str!("cases.jsonl").lines().chain(include_str!("gate.jsonl").lines()) {
        let case: Value = serde_json::from_str(line).unwrap();
        let files =
            case["files"].as_object().into_iter().flatten().map(|(name, text)| (&**name, text.as_str().unwrap()));
        let input = match case.get("stdin_base64") {
            Some(encoded) => serde_json::from_value::<ByteString>(encoded.clone()).unwrap().to_vec(),
            None => case["stdin"].as_str().unwrap_or_default().into(),
        };
        let outcome =
            Folder::with(&files.chain([("empty", "")]).collect::<Vec<_>>()).run(&texts(&case["args"]).join(" "), input);
        let stdout = String::from_utf8(outcome.stdout).unwrap();
        let shown = format!("{}\n{stdout}\n{}", case["name"], outcome.stderr);
        assert_eq!(outcome.code.map(i64::from), case["exit"].as_i64(), "{shown}");
        assert!(texts(&case["stdout_has"]).iter().all(|words| stdout.contains(words)), "{shown}");
        assert!(!texts(&case["stdout_lacks"]).iter().any(|words| stdout.contains(words)), "{shown}");
        assert!(texts(&case["stderr_has"]).iter().all(|words| outcome.stderr.contains(words)), "{shown}");
        assert!(!texts(&case["stderr_lacks"]).iter().any(|words| outcome.stderr.contains(words)), "{shown}");
        if let Some(parts) = case.get("stdout_json") {
            let lines = stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
            assert!(contains(&lines, parts), "{shown}");
        }
    }
}
