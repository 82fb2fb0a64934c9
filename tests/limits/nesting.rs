use k8s_types::api::apiextensions::v1::{CustomResourceDefinition as Definition, JSONSchemaProps};
use k8s_types::api::apps::v1::ControllerRevision;
use k8s_types::api::runtime::RawExtension;
use k8s_types::prost::Message;
use k8s_types::{AnyObject, ApiMessage, DecodeOptions, DynamicObject, EncodeOptions, Limit, json, protobuf};
use serde_json::Value;

use crate::DEFAULTS;
use crate::support::wire::{envelope, nested};
use crate::support::{hash_of, heap, limit_of};
use crate::ways::{Way, json_object, json_ways, prost_error, protobuf_ways};

const TOO_DEEP: &str = "the nesting is over the limit of 128 levels";

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

/// A definition whose schema goes on through `step`, which adds `step_levels` messages, up to `levels` in all.
fn protobuf_definition(levels: usize, step: &[u64], step_levels: usize) -> Vec<u8> {
    nested(&[&[2, 7, 4, 1], &step.repeat((levels - 5) / step_levels)[..]].concat(), "")
}

/// The same in JSON, where the list of versions is a level too.
fn json_definition(levels: usize, (open, close): (&str, &str)) -> String {
    let steps = (levels - 6) / close.len();
    let schema = format!("{}{{}}{}", open.repeat(steps), close.repeat(steps));
    format!(r#""spec":{{"versions":[{{"schema":{{"openAPIV3Schema":{schema}}}}}]}}"#)
}

fn json_lists(key: &str, levels: usize) -> String {
    format!("\"{key}\":{}{}", "[".repeat(levels - 1), "]".repeat(levels - 1))
}

const NOT: (&str, &str) = (r#"{"not":"#, "}");

fn every_way(levels: usize) -> impl Iterator<Item = Way> {
    [
        protobuf_ways::<Definition>(&protobuf_definition(levels, &[28], 1)),
        json_ways::<Definition>(&json_definition(levels, NOT)),
        json_ways::<ControllerRevision>(&json_lists("data", levels)),
        json_ways::<ControllerRevision>(&json_lists("unknown", levels)),
    ]
    .into_iter()
    .flatten()
}

#[test]
fn every_way_in_takes_the_limit_and_no_more() {
    on_a_small_stack(|| {
        for (max, options) in [(128, *DEFAULTS), (20, DecodeOptions::new().max_depth(20))] {
            for (levels, expected) in [(max, None), (max + 1, Some((Limit::Depth, max)))] {
                every_way(levels).for_each(|(name, decode)| assert_eq!(limit_of(decode(&options)), expected, "{name}"));
            }
        }
    });
}

#[test]
fn the_limit_can_be_raised() {
    let options = DecodeOptions::new().max_depth(140);
    every_way(140).for_each(|(name, decode)| assert_eq!(limit_of(decode(&options)), None, "{name}"));
}

#[test]
fn far_deeper_input_is_refused_in_little_memory() {
    on_a_small_stack(|| {
        for (name, decode) in every_way(30_000) {
            let (outcome, usage) = heap::measure(|| decode(DEFAULTS));
            assert_eq!(limit_of(outcome), Some((Limit::Depth, 128)), "{name}");
            assert!(usage.peak < crate::MIB, "{name}: {usage:?}");
        }
    });
}

#[test]
fn it_holds_for_values_and_dynamic_objects() {
    on_a_small_stack(|| {
        for (levels, expected) in [(128, None), (129, Some((Limit::Depth, 128)))] {
            let text = format!(r#"{{"apiVersion":"example.com/v1","kind":"Gadget",{}}}"#, json_lists("spec", levels));
            assert_eq!(limit_of(json::from_str::<Value>(&text)), expected);
            assert_eq!(limit_of(json::from_str::<DynamicObject>(&text)), expected);
            assert_eq!(limit_of(AnyObject::from_slice(text.as_bytes())), expected);
        }
    });
}

#[test]
fn it_holds_under_prost() {
    on_a_small_stack(|| {
        assert_eq!(prost_error::<Definition>(&protobuf_definition(128, &[28], 1)), None);
        assert!(prost_error::<Definition>(&protobuf_definition(129, &[28], 1)).unwrap().ends_with(TOO_DEEP));
    });
}

#[test]
fn it_holds_under_serde_json() {
    fn check<T: ApiMessage + k8s_types::Kind>(members: fn(usize) -> String) {
        let text = |levels| json_object::<T>(&members(levels));
        // serde_json's own limit on text is one less than ours.
        serde_json::from_str::<T>(&text(127)).unwrap();
        assert!(serde_json::from_str::<T>(&text(128)).unwrap_err().to_string().contains("recursion limit"));
        let tree = |levels| json::from_str_with::<Value>(&text(levels), &DEFAULTS.max_depth(levels)).unwrap();
        serde_json::from_value::<T>(tree(128)).unwrap();
        serde_json::from_value::<AnyObject>(tree(128)).unwrap();
        assert_eq!(serde_json::from_value::<T>(tree(129)).unwrap_err().to_string(), TOO_DEEP);
        assert_eq!(serde_json::from_value::<AnyObject>(tree(129)).unwrap_err().to_string(), TOO_DEEP);
    }
    on_a_small_stack(|| {
        check::<Definition>(|levels| json_definition(levels, NOT));
        check::<ControllerRevision>(|levels| json_lists("data", levels));
    });
}

fn use_in_every_way(mut definition: Definition) {
    let (copy, any) = (definition.clone(), AnyObject::from(definition.clone()));
    assert!(copy == definition && hash_of(&copy) == hash_of(&definition));
    assert!(any.clone() == any && hash_of(&any.clone()) == hash_of(&any));
    assert_eq!(format!("{definition:?}"), format!("{any:?}"));
    assert!(definition.list_unknown_fields().is_empty() && !definition.drop_unknown_fields());
    let compact = json::to_vec(&definition).unwrap();
    assert!(serde_json::to_vec(&definition).unwrap().len() > compact.len() / 2);
    assert!(serde_json::to_value(&definition).unwrap().is_object());
    assert!(json::to_vec_pretty(&definition).unwrap().len() > compact.len());
    assert!(json::to_vec_with(&definition, &EncodeOptions::new().tidy(true)).unwrap().len() < compact.len());
    assert!(protobuf::to_vec(&definition).len() > definition.encoded_len());
}

#[test]
fn the_deepest_objects_can_be_used_on_a_small_stack() {
    on_a_small_stack(|| {
        // `not`, `allOf`, `properties`, `items` and `additionalProperties`.
        for (step, step_levels) in [(&[28][..], 1), (&[25], 1), (&[29, 2], 1), (&[24, 1], 2), (&[30, 2], 2)] {
            let bare = protobuf_definition(128, step, step_levels);
            use_in_every_way(protobuf::from_slice(&envelope("", "", bare)).unwrap());
        }
        for step in [
            NOT,
            (r#"{"allOf":["#, "]}"),
            (r#"{"properties":{"a":"#, "}}"),
            (r#"{"items":"#, "}"),
            (r#"{"additionalProperties":"#, "}"),
        ] {
            use_in_every_way(json::from_str(&json_object::<Definition>(&json_definition(128, step))).unwrap());
            serde_json::from_str::<Definition>(&json_object::<Definition>(&json_definition(127, step))).unwrap();
        }
    });
}

#[test]
fn the_deepest_object_can_be_printed_over_several_lines_on_a_small_stack() {
    /// Stops at the innermost schema, since indenting all the rest takes long.
    struct UpToInnermost(bool);
    impl std::fmt::Write for UpToInnermost {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0 |= text.contains("innermost");
            if self.0 { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    on_a_small_stack(|| {
        let bytes = nested(&[[29, 2].repeat(127), vec![1]].concat(), "innermost");
        let mut output = UpToInnermost(false);
        let outcome = std::fmt::write(&mut output, format_args!("{:#?}", JSONSchemaProps::decode(&bytes[..]).unwrap()));
        assert!(outcome.is_err() && output.0);
    });
}

#[test]
fn deep_raw_json_from_protobuf_is_kept_but_never_recursed_into_or_indented() {
    on_a_small_stack(|| {
        let lists = |levels: usize| format!("{}0{}", "[".repeat(levels), "]".repeat(levels));
        let revision = ControllerRevision::decode(&nested(&[2, 1], lists(100_000))[..]).unwrap();
        assert!(json::to_vec(&revision).unwrap().len() > 200_000 && hash_of(&revision) == hash_of(&revision.clone()));
        assert!(serde_json::to_vec(&revision).unwrap_err().to_string().contains(TOO_DEEP));
        assert_eq!(limit_of(revision.data.decode::<Value>()), Some((Limit::Depth, 128)));
        for (levels, expected) in
            [(1000, None), (1001, Some((Limit::Depth, 1000))), (100_000, Some((Limit::Depth, 1000)))]
        {
            assert_eq!(limit_of(json::to_vec_pretty(&RawExtension::from_bytes(lists(levels)))), expected);
        }
    });
}

#[test]
fn deep_protobuf_groups_are_passed_over_without_recursion() {
    on_a_small_stack(|| {
        let groups = [b"\xa3\x06".repeat(100_000), b"\xa4\x06".repeat(100_000)].concat();
        assert!(ControllerRevision::decode(&groups[..]).unwrap().encode_to_vec().ends_with(&groups));
    });
}
