//! JSON as an object of any kind, as a `Value`, and as a list item by item.

use k8s_types::api::core::v1::{ConfigMap, ConfigMapList};
use k8s_types::{AnyObject, DecodeOptions, EncodeOptions, json, protobuf};
use serde_json::Value;

use crate::support::{accepted, drain, files, json_is_stable, loosened, pick, read_back, texts};

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = [files(&["json"]), texts("manifest", "input"), texts("manifest", "json")].concat();
    seeds.retain(|seed| seed.starts_with(b"{"));
    let maps = seeds.iter().filter_map(|seed| json::from_slice::<ConfigMap>(seed).ok()).collect();
    seeds.push(json::to_vec(&ConfigMapList { items: maps, ..Default::default() }).unwrap());
    seeds
}

pub fn check(input: &[u8]) -> bool {
    list(input);
    let value = value(input);
    object(input, value.as_ref())
}

/// Gives the value if serde_json accepts the input too.
fn value(input: &[u8]) -> Option<Value> {
    let ours = accepted(input, json::from_slice::<Value>(input));
    ours.iter().for_each(json_is_stable);
    match (ours, serde_json::from_slice::<Value>(input)) {
        (ours, Ok(theirs)) => {
            let ours = ours.expect("we accept the JSON that serde_json accepts");
            let has_minus_zero = input.windows(2).any(|pair| pair == b"-0");
            assert!(
                ours == theirs || has_minus_zero && loosened(&ours) == loosened(&theirs),
                "a value is serde_json's"
            );
            return Some(theirs);
        }
        (Some(_), Err(error)) => {
            // Like Go, we replace invalid UTF-8 and lone surrogates, and take one more level of nesting.
            let reasons = ["unicode code point", "surrogate", "end of hex escape", "recursion limit"];
            let is_excused = reasons.iter().any(|reason| error.to_string().contains(reason));
            assert!(is_excused || input.starts_with(b"\xef\xbb\xbf"), "we refuse what serde_json refuses\n{error}");
        }
        (None, Err(_)) => {}
    }
    None
}

fn object(input: &[u8], value: Option<&Value>) -> bool {
    let choosy = DecodeOptions::new().strict(true).skip_managed_fields(true).skip_last_applied(true);
    accepted(input, json::from_slice_with::<AnyObject>(input, &choosy.max_depth(pick(input, 12))));
    let object = accepted(input, json::from_slice::<AnyObject>(input));
    // Under serde_json a raw field or a quantity keeps its value and not its spelling, so the spelling is made plain.
    // It also takes `-0` for a float, where Go has an integer.
    let is_plain = |text: &Vec<u8>| {
        !text.contains(&b'\\')
            && ![b"-0,", b"-0]", b"-0}"].iter().any(|zero| text.windows(3).any(|bytes| bytes == *zero))
    };
    if let Some(plain) = value.map(|value| json::to_vec(value).unwrap()).filter(is_plain) {
        plain_serde_json_agrees(&plain);
    }
    let Some(object) = object else { return false };
    json_is_stable(&object);
    let [full, tidy] = [false, true].map(|tidy| json::to_vec_with(&object, &EncodeOptions::new().tidy(tidy)).unwrap());
    assert_eq!(read_back::<AnyObject>(&tidy), read_back(&full), "tidy JSON decodes to the same object");
    if let Ok(first) = object.to_protobuf() {
        let again: AnyObject = protobuf::from_slice(&first).expect("protobuf that was made from JSON can be read");
        assert_eq!(again.to_protobuf().unwrap(), first, "protobuf that was made from JSON is stable");
    }
    true
}

fn plain_serde_json_agrees(text: &[u8]) {
    use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
    use k8s_types::api::apps::v1::Deployment;
    use k8s_types::api::core::v1::{Pod, Service};

    fn agree<T: serde::Serialize + serde::de::DeserializeOwned>(text: &[u8]) {
        let ours = json::from_slice::<T>(text).ok().map(|object| serde_json::to_vec(&object).unwrap());
        let theirs = serde_json::from_slice::<T>(text).ok().map(|object| serde_json::to_vec(&object).unwrap());
        let [ours, theirs] =
            [ours, theirs].map(|text| text.map(|text| json::from_slice(&text).map(|it| loosened(&it)).ok()));
        assert_eq!(ours, theirs, "plain serde_json reads and writes the same object");
    }
    agree::<AnyObject>(text);
    agree::<Pod>(text);
    agree::<Service>(text);
    agree::<Deployment>(text);
    agree::<CustomResourceDefinition>(text);
}

fn list(input: &[u8]) {
    let read = |size| drain!(json::ListDecoder::<ConfigMap>::new(), next_item, input, size);
    let (items, is_complete) = read(usize::MAX);
    assert_eq!(read(pick(input, 40)), (items.clone(), is_complete), "any chunks give the same items");
    if let (Some(items), true) = (items.into_iter().collect::<Option<Vec<_>>>(), is_complete)
        && let Ok(list) = json::from_slice::<ConfigMapList>(input)
    {
        let names =
            |items: &[ConfigMap]| items.iter().map(|it| (it.metadata.clone(), it.data.clone())).collect::<Vec<_>>();
        assert_eq!(names(&items), names(&list.items), "a list has the same items one by one");
    }
}
