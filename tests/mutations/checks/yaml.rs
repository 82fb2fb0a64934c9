//! Streams of YAML documents, and any text as a YAML string.

use std::io::BufReader;

use k8s_types::yaml::{self, Documents};
use k8s_types::{AnyObject, DecodeOptions, json};
use serde_json::{Value, json};

use crate::support::{accepted, files, json_is_stable, loosened, pick, texts};

pub fn seeds() -> Vec<Vec<u8>> {
    let written = files(&["json"]).into_iter().map(|text| yaml::to_string(&json::from_slice::<Value>(&text).unwrap()));
    let syntax = "a: &a {b: [1, 0x1f, 1e3, ~], 'c': \"\\u00e9\"}\nd:\n  <<: *a\n  ? e\n  : !!str 1\nf: |+\n  g\n\nh: >-\n  i\n  j\n";
    let written = written.map(|text| text.unwrap().into()).filter(|text: &Vec<u8>| text.len() < 1500);
    [files(&["yaml"]), texts("manifest", "input"), written.collect(), vec![syntax.into(); 10]].concat()
}

pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(&input[..input.len().min(200)]);
    value_is_stable(&json!({"value": text, "list": [text], "keys": {text.as_ref(): null}}));

    // Aliases may ask for the whole of the default limit, which takes long to compare.
    let options = DecodeOptions::new().max_decoded_size(1 << 18);
    let read = |capacity| {
        let documents = Documents::with_options(BufReader::with_capacity(capacity, input), &options);
        documents
            .map(|document| document.map_err(|error| error.to_string()).ok())
            .take(input.len() + 2)
            .collect::<Vec<_>>()
    };
    let (documents, in_pieces) = (read(input.len() + 1), read(pick(input, 30)));
    assert!(documents.len() <= input.len() + 1, "a stream ends");
    let texts = |documents: &[Option<yaml::Document>]| {
        documents.iter().map(|it| it.as_ref().map(|it| it.as_json().escape_ascii().to_string())).collect::<Vec<_>>()
    };
    assert_eq!(texts(&in_pieces), texts(&documents), "any buffer gives the same documents");
    for document in documents.iter().flatten() {
        accepted(input, document.decode::<Value>()).iter().for_each(value_is_stable);
        accepted(input, document.decode::<AnyObject>()).iter().for_each(json_is_stable);
        accepted(input, document.decode_with::<AnyObject>(&options.strict(true)));
        document.items().iter().flatten().for_each(|item| _ = accepted(input, item.decode::<AnyObject>()));
    }
    documents.iter().any(Option::is_some)
}

fn value_is_stable(value: &Value) {
    // An empty document is passed over.
    if value.is_null() {
        return;
    }
    let first = yaml::to_string(value).expect("a value can be written as YAML");
    let again: Value =
        yaml::from_str(&first).unwrap_or_else(|error| panic!("written YAML can be read\n{error}\n{first}"));
    assert_eq!(loosened(&again), loosened(value), "YAML reads back as the same value");
    assert_eq!(yaml::to_string(&again).unwrap(), first, "a second round trip gives the same YAML");
}
