//! What people pipe in.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{BINARY, capture, run};

const GADGET: &str = "{\"apiVersion\":\"a.b/v1\",\"kind\":\"Gadget\"}\n";

#[test]
fn values_in_a_row_are_read_with_or_without_keys() {
    let (map, service) = (capture("configmap.pb"), capture("service.pb"));
    let (map_json, service_json) = (capture("configmap.json"), capture("service.json"));
    let all = [GADGET.as_bytes(), &map_json, GADGET.as_bytes(), &service_json].concat();
    let values = [GADGET.as_bytes(), &map, GADGET.as_bytes(), &service];
    assert_eq!(run("convert --to json", values.map(|value| [value, b"\n"].concat()).concat()).bytes(), all);
    let keyed = values.map(|value| [b"/registry/a/system:b c\n", value, b"\n"].concat()).concat();
    assert_eq!(run("convert --to json", keyed).bytes(), all);
    assert_eq!(run("convert --to json", [map, service].concat()).bytes(), [map_json, service_json].concat());
}

#[test]
fn a_bad_value_is_named_by_its_key_or_number() {
    let map = capture("configmap.pb");
    for (rest, words) in [
        (
            &b"\n/registry/secrets/a\nk8s:enc:kms:v2:x"[..],
            "<stdin>[/registry/secrets/a]: this is an encrypted etcd value",
        ),
        (b"\n/registry/a\n\n/registry/b\n\n", "<stdin>[/registry/a]: expected a value"),
        (&map[..50], "<stdin>[value 2]: byte "),
    ] {
        let outcome = run("convert --to json", [&map, rest].concat());
        assert_eq!((outcome.code, outcome.stdout), (Some(1), capture("configmap.json")));
        assert!(outcome.stderr.starts_with(words), "{}", outcome.stderr);
        assert_eq!(outcome.stderr.contains("no later key was read"), words.contains("/registry"));
    }
    let whole_dump = [b"/registry/a\n", &map[..], b"\ncompact_rev_key\n812\n"].concat();
    assert_eq!(run("convert --to json", whole_dump).bytes(), capture("configmap.json"));
}

#[test]
fn what_cannot_be_read_is_named_with_the_way_out() {
    let snapshot = [&[0; 8][..], b"\x04\0\0\0\0\0\0\0\xed\xda\x0c\xed\x02\0\0\0", &[0; 40]].concat();
    for (input, words) in [
        (&b"/registry/pods/a/b\r\nk8s\0\r\n\x09\r\n\x02v1"[..], "went through a terminal"),
        (br"\x2f\x72\x65\x67", "without `--hex`"),
        (b"6b3873000a090a", "hex output"),
        (&snapshot, "etcdutl snapshot restore"),
        (br#"{"header":{"cluster_id":1,"revision":2}}"#, "etcd has no such key"),
    ] {
        run("convert --to json", input).assert_refused(words);
    }
}

#[test]
fn a_watch_converts_between_its_two_forms() {
    for name in ["watch", "watch-error"] {
        let (frames, lines) = (capture(&format!("{name}.frames")), capture(&format!("{name}.jsonl")));
        for input in [&frames, &lines] {
            assert_eq!(run("convert --to json", input).bytes(), lines, "{name}");
            assert_eq!(run("convert --to json", run("convert --to protobuf", input).bytes()).bytes(), lines, "{name}");
        }
    }
    let frames = capture("watch.frames");
    assert!(
        run("convert --to json", &frames[..frames.len() - 1]).stderr.contains("ends in the middle of a watch event")
    );
    assert!(
        run("convert --to json", [&frames[..], b"\x7f\0\0\0"].concat()).stderr.contains("over the limit of 16 MiB")
    );
}

#[test]
fn an_event_is_written_while_the_watch_is_still_open() {
    let mut child = Command::new(BINARY)
        .args(["convert", "--to", "json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    stdin.write_all(&capture("watch.frames")).unwrap();
    let expected = String::from_utf8(capture("watch.jsonl")).unwrap();
    assert!(expected.lines().zip(BufReader::new(stdout).lines()).all(|(expected, line)| expected == line.unwrap()));
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn as_written_changes_only_the_format() {
    let text =
        "apiVersion: v1\nkind: Pod\nspec:\n  hostNetwork: false\n  overhead:\n    memory: 1024Mi\n  priority: null\n";
    assert_eq!(run("convert --to yaml --as-written", run("convert --to json --as-written", text).bytes()).text(), text);
    assert_eq!(run("convert --to json --as-written", "- op: remove").text(), "[{\"op\":\"remove\"}]\n");
    assert_eq!(run("convert --to protobuf --as-written", text).code, Some(2));
}
