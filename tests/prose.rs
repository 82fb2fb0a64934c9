//! `codegen/prose.tsv` against `proto/`, both read as text so that the features that are on do not matter.

use std::collections::{BTreeMap, BTreeSet};

/// The structs that have a sentence for each field.
const DESCRIBED_IN_FULL: [&str; 8] = [
    "meta.v1.ObjectMeta",
    "meta.v1.Condition",
    "core.v1.PodSpec",
    "core.v1.Container",
    "core.v1.PodStatus",
    "core.v1.ServiceSpec",
    "apps.v1.DeploymentSpec",
    "batch.v1.JobSpec",
];
const RAW_HOLDERS: [&str; 3] = ["runtime.RawExtension", "meta.v1.FieldsV1", "apiextensions.v1.JSON"];

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn sentences() -> BTreeMap<String, String> {
    let mut sentences = BTreeMap::new();
    for line in read("codegen/prose.tsv").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (key, sentence) = line.split_once('\t').unwrap_or_else(|| panic!("no tab in {line:?}"));
        assert!(sentences.insert(key.to_owned(), sentence.to_owned()).is_none(), "{key} has two sentences");
    }
    sentences
}

/// What `proto/` declares, by the keys of `prose.tsv`.
#[derive(Default)]
struct Api {
    /// The JSON names of each message's fields.
    messages: BTreeMap<String, Vec<String>>,
    stable_kinds: BTreeSet<String>,
}

impl Api {
    fn read() -> Self {
        let mut api = Self::default();
        for row in read("proto/index.tsv").lines().skip(1) {
            let [file, _, module, version, _, tier, _, kinds] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("eight columns expected in {row:?}");
            };
            let prefix = if version.is_empty() { module.to_owned() } else { format!("{module}.{version}") };
            if tier == "stable" {
                api.stable_kinds.extend(kinds.split_terminator(',').map(|kind| format!("{prefix}.{kind}")));
            }
            for message in read(&format!("proto/{file}")).split("\nmessage ").skip(1) {
                let (name, body) = message.split_once(" {").unwrap();
                api.messages.insert(format!("{prefix}.{name}"), body.lines().filter_map(json_name).collect());
            }
        }
        api
    }

    fn has(&self, key: &str) -> bool {
        let has_field = |(message, field): (&str, &str)| {
            self.messages.get(message).is_some_and(|fields| fields.iter().any(|name| name == field))
        };
        self.messages.contains_key(key) || key.rsplit_once('.').is_some_and(has_field)
    }

    /// Such a kind gets a generated sentence.
    fn is_list_of_a_kind(&self, kind: &str) -> bool {
        kind.strip_suffix("List").is_some_and(|item| self.has(item)) && self.has(&format!("{kind}.items"))
    }
}

fn json_name(line: &str) -> Option<String> {
    let (declaration, options) = line.trim().split_once(" = ")?;
    if !["optional ", "repeated ", "map<"].iter().any(|label| declaration.starts_with(label)) {
        return None;
    }
    let name = match options.split_once("(k8s_types.json) = \"") {
        Some((_, renamed)) => renamed.split('"').next(),
        None => declaration.rsplit(' ').next(),
    };
    name.map(str::to_owned)
}

fn assert_described(keys: impl IntoIterator<Item = String>) {
    let sentences = sentences();
    let missing: Vec<_> = keys.into_iter().filter(|key| !sentences.contains_key(key)).collect();
    assert!(missing.is_empty(), "codegen/prose.tsv needs a sentence for {missing:#?}");
}

#[test]
fn every_key_names_a_message_or_a_field() {
    let api = Api::read();
    let strays: Vec<_> = sentences().into_keys().filter(|key| !api.has(key)).collect();
    assert!(strays.is_empty(), "proto/ has nothing called {strays:#?}");
    assert!(api.has("core.v1.DaemonEndpoint.Port") && !api.has("core.v1.PodSpec.host_network"));
}

#[test]
fn every_stable_kind_and_raw_holder_has_a_sentence() {
    let api = Api::read();
    let kinds: Vec<_> = api.stable_kinds.iter().filter(|kind| !api.is_list_of_a_kind(kind)).cloned().collect();
    for expected in ["core.v1.Pod", "core.v1.List", "meta.v1.APIGroupList"] {
        assert!(kinds.iter().any(|kind| kind == expected), "{expected} was passed over");
    }
    assert_described(kinds.into_iter().chain(RAW_HOLDERS.map(String::from)));
}

#[test]
fn the_most_used_structs_have_a_sentence_for_each_field() {
    let api = Api::read();
    for message in DESCRIBED_IN_FULL {
        let fields = &api.messages[message];
        assert!(!fields.is_empty(), "no field of {message} was read");
        assert_described(fields.iter().map(|field| format!("{message}.{field}")).chain([message.to_owned()]));
    }
}

#[test]
fn each_is_one_sentence_of_plain_rustdoc() {
    for (key, sentence) in sentences() {
        let pieces: Vec<_> = sentence.split('`').collect();
        assert!(pieces.len() % 2 == 1, "{key} leaves a backtick open");
        let text: String = pieces.into_iter().step_by(2).collect();
        assert!(!text.contains(['[', ']', '<', '>', '\t']) && !text.contains("://"), "{key} has markup");
        assert!(text.ends_with('.') && !text.contains(". "), "{key} is not one sentence");
    }
}
