//! Skipping managedFields and the last-applied annotation.

use k8s_types::api::apps::v1::StatefulSet;
use k8s_types::api::core::v1::{PersistentVolumeClaim, Pod, PodList, PodTemplate, PodTemplateList, PodTemplateSpec};
use k8s_types::api::meta::v1::FieldsV1;
use k8s_types::{AnyObject, ApiMessage, DecodeOptions, DynamicObject, LAST_APPLIED_ANNOTATION, Packed, json, protobuf};

use crate::support::streams::{all_ok, json_list, json_watch, protobuf_list, protobuf_watch};
use crate::support::wire::{frame, json_line};
use crate::support::{heap, pod, text};

const BOTH: &DecodeOptions = &DecodeOptions::new().skip_managed_fields(true).skip_last_applied(true);
const BULK: usize = 200_000;

fn bulky_pod() -> Pod {
    let mut pod = pod();
    // Escapes would make a careless decoder copy the text.
    pod.metadata.annotations.insert(LAST_APPLIED_ANNOTATION, "\"a".repeat(BULK / 2).into());
    pod.metadata.managed_fields[0].fields_v1 = Some(FieldsV1::from_value(&"f".repeat(BULK)).unwrap());
    pod
}

fn lean_pod() -> Pod {
    let mut pod = pod();
    pod.metadata.managed_fields.clear();
    pod
}

#[test]
fn each_option_leaves_out_only_its_part() {
    let (body, json) = (protobuf::to_vec(&bulky_pod()), json::to_vec(&bulky_pod()).unwrap());
    for (managed_fields, last_applied) in [(false, false), (true, false), (false, true), (true, true)] {
        let options = DecodeOptions::new().skip_managed_fields(managed_fields).skip_last_applied(last_applied);
        let mut expected = bulky_pod();
        expected.metadata.managed_fields.retain(|_| !managed_fields);
        expected.metadata.annotations.retain(|key, _| !(last_applied && key == LAST_APPLIED_ANNOTATION));
        assert!(protobuf::from_slice_with::<Pod>(&body, &options).unwrap() == expected);
        assert!(json::from_slice_with::<Pod>(&json, &options).unwrap() == expected);
        assert!(protobuf::to_vec(&Packed::new(&expected)) == protobuf::to_vec(&expected));
        assert!(protobuf::from_slice_with::<Packed<Pod>>(&body, &options).unwrap() == Packed::new(&expected));
        assert!(json::from_slice_with::<Packed<Pod>>(&json, &options).unwrap() == Packed::new(&expected));
        assert!(json::from_slice_with::<DynamicObject>(&json, &options).unwrap().decode::<Pod>().unwrap() == expected);
    }
}

#[test]
fn skipped_parts_are_never_allocated() {
    let (body, json) = (protobuf::to_vec(&bulky_pod()), json::to_vec(&bulky_pod()).unwrap());
    type Way<'a> = &'a dyn Fn(&DecodeOptions) -> bool;
    let ways: [Way<'_>; 7] = [
        &|options| protobuf::from_slice_with::<Pod>(&body, options).is_ok(),
        &|options| protobuf::from_slice_with::<Packed<Pod>>(&body, options).is_ok(),
        &|options| AnyObject::from_slice_with(&body, options).is_ok(),
        &|options| json::from_slice_with::<Pod>(&json, options).is_ok(),
        &|options| json::from_slice_with::<Packed<Pod>>(&json, options).is_ok(),
        &|options| json::from_slice_with::<DynamicObject>(&json, options).is_ok(),
        &|options| AnyObject::from_slice_with(&json, options).is_ok(),
    ];
    for (at, decode) in ways.into_iter().enumerate() {
        let (is_ok, usage) = heap::measure(|| decode(crate::DEFAULTS));
        assert!(is_ok && usage.total > 2 * BULK, "way {at}: {usage:?}");
        let (is_ok, usage) = heap::measure(|| decode(BOTH));
        assert!(is_ok && usage.total < BULK / 5, "way {at}: {usage:?}");
        assert!(decode(&BOTH.max_decoded_size(BULK / 5)), "way {at} counts what it skips");
    }
}

#[test]
fn the_options_reach_watches_and_lists() {
    let frames = frame("ADDED", protobuf::to_vec(&bulky_pod()));
    let lines = json_line("ADDED", text(&json::to_vec(&bulky_pod()).unwrap()));
    assert_eq!(all_ok(protobuf_watch([&frames[..]], BOTH))[0].object(), Some(&lean_pod()));
    assert_eq!(all_ok(json_watch([&lines[..]], BOTH))[0].object(), Some(&lean_pod()));
    let list = PodList { items: vec![bulky_pod()], ..Default::default() };
    assert_eq!(all_ok(protobuf_list::<Pod>([&protobuf::to_vec(&list)[..]], BOTH)), [lean_pod()]);
    assert_eq!(all_ok(json_list::<Pod>([&json::to_vec(&list).unwrap()[..]], BOTH)), [lean_pod()]);
}

#[test]
fn the_options_leave_templates_and_other_maps_alone() {
    let mut set = StatefulSet::default();
    set.metadata.labels.insert(LAST_APPLIED_ANNOTATION, "a label".into());
    set.spec.template.metadata = bulky_pod().metadata;
    set.spec
        .volume_claim_templates
        .push(PersistentVolumeClaim { metadata: bulky_pod().metadata, ..Default::default() });
    let template = PodTemplate { template: set.spec.template.clone(), ..Default::default() };
    let list = PodTemplateList { items: vec![template.clone()], ..Default::default() };
    fn assert_whole<T: protobuf::Decode + protobuf::AlwaysEncode + ApiMessage>(object: &T) {
        assert!(protobuf::from_slice_with::<T>(&protobuf::to_vec(object), BOTH).unwrap() == *object);
        assert!(json::from_slice_with::<T>(&json::to_vec(object).unwrap(), BOTH).unwrap() == *object);
    }
    assert_whole(&set);
    assert_whole(&template);
    assert_whole(&list);
    let text = json::to_vec(&template.template).unwrap();
    assert!(json::from_slice_with::<PodTemplateSpec>(&text, BOTH).unwrap() == template.template);
}

#[test]
fn the_options_reach_into_a_users_type_and_end_with_the_call() {
    #[derive(serde::Deserialize)]
    struct Wrapper {
        #[serde(flatten)]
        pod: Pod,
    }
    let json = json::to_vec(&pod()).unwrap();
    assert_eq!(json::from_slice_with::<Wrapper>(&json, BOTH).unwrap().pod, lean_pod());
    assert_eq!(serde_json::from_slice::<Pod>(&json).unwrap(), pod());
}

#[test]
fn an_object_without_metadata_gains_none() {
    let text = r#"{"apiVersion":"example.com/v1","kind":"Gadget"}"#;
    assert_eq!(json::to_string(&json::from_str_with::<DynamicObject>(text, BOTH).unwrap()).unwrap(), text);
}

#[test]
fn options_do_not_reach_another_crates_codec_inside_the_call() {
    #[derive(serde::Deserialize)]
    struct Holder {
        direct: Pod,
        #[serde(deserialize_with = "from_text")]
        quoted: Pod,
    }
    fn from_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Pod, D::Error> {
        let text: String = serde::Deserialize::deserialize(deserializer)?;
        serde_json::from_str(&text).map_err(serde::de::Error::custom)
    }
    let pod = serde_json::json!({"metadata": {"managedFields": [{"manager": "m"}]}});
    let quoted = pod.to_string().replace("manager", "future");
    let text = serde_json::json!({"direct": pod, "quoted": quoted}).to_string();
    let holder: Holder = json::from_str_with(&text, &BOTH.strict(true)).unwrap();
    assert_eq!((holder.direct.metadata.managed_fields.len(), holder.quoted.metadata.managed_fields.len()), (0, 1));
}

#[test]
fn a_panic_leaves_no_state_behind() {
    struct Panics;
    impl serde::Serialize for Panics {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            struct Inner;
            impl serde::Serialize for Inner {
                fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
                    panic!("while the writer is lent")
                }
            }
            serializer.serialize_newtype_struct("$k8s_types::Direct", &Inner)
        }
    }
    impl<'de> serde::Deserialize<'de> for Panics {
        fn deserialize<D: serde::Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            panic!("while the options are set")
        }
    }
    let before = serde_json::to_string(&bulky_pod()).unwrap();
    assert!(std::panic::catch_unwind(|| json::to_vec(&Panics)).is_err());
    assert!(std::panic::catch_unwind(|| json::from_str_with::<Panics>("{}", BOTH)).is_err());
    assert_eq!(serde_json::to_string(&bulky_pod()).unwrap(), before);
    assert_eq!(serde_json::from_str::<Pod>(&before).unwrap(), bulky_pod());
}
