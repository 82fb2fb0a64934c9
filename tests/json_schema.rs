#![cfg(feature = "schemars")]
//! The shapes of the schemas. The rules that hold for every kind are tested in `src/json_schema/tests.rs`.

use k8s_types::api::meta::v1::{
    APIResource, Condition, FieldsV1, GroupVersion, LabelSelector, ObjectMeta, OwnerReference,
};
use k8s_types::api::runtime::RawExtension;
use k8s_types::{ByteString, Duration, IntOrString, Map, MicroTime, Quantity, Str, Time};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";

/// With the settings that kube derives a CRD from.
fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::openapi3().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

/// The schema of a field, by a dotted path that passes through lists.
fn field<T: JsonSchema>(path: &str) -> Value {
    path.split('.').fold(schema::<T>(), |outer, name| {
        let found = outer.get("items").unwrap_or(&outer)["properties"].get(name);
        found.unwrap_or_else(|| panic!("no {name} in {path}")).clone()
    })
}

#[test]
fn value_types_have_their_formats() {
    assert_eq!(schema::<Str>(), json!({"type": "string"}));
    let mut time = schema::<Time>();
    assert!(time.as_object_mut().unwrap().remove("pattern").is_some());
    assert_eq!(time, json!({"type": "string", "format": "date-time", "nullable": true, "minItems": 1, "maxItems": 0}));
    assert_eq!(schema::<Option<Time>>(), schema::<Time>());
    assert_eq!(schema::<MicroTime>()["format"], "date-time");
    assert_eq!(schema::<MicroTime>()["nullable"], true);
    assert_eq!(schema::<Duration>()["type"], "string");
    assert_eq!(schema::<Duration>().get("format"), None);
    assert_eq!(schema::<Map<Quantity>>(), json!({"type": "object", "additionalProperties": schema::<Quantity>()}));
    assert_eq!(field::<ObjectMeta>("generation"), json!({"type": "integer", "format": "int64"}));
}

#[test]
fn bytes_that_may_be_written_empty_have_a_pattern_instead_of_a_format() {
    let bytes = schema::<ByteString>();
    assert_eq!(bytes["type"], "string");
    assert!(bytes["pattern"].is_string());
    assert_eq!(bytes.get("format"), None);
    #[cfg(feature = "core")]
    {
        use k8s_types::api::core::v1::{RangeAllocation, Secret};

        assert_eq!(field::<Secret>("data")["additionalProperties"], bytes);
        assert_eq!(
            field::<RangeAllocation>("data"),
            json!({"type": "string", "format": "byte", "nullable": true, "minItems": 1, "maxItems": 0})
        );
    }
}

#[test]
fn int_or_string_has_no_type_and_no_alternatives() {
    let expected = json!({"x-kubernetes-int-or-string": true, "minimum": i32::MIN, "maximum": i32::MAX});
    assert_eq!(schema::<IntOrString>(), expected);
    assert_eq!(schema::<Option<IntOrString>>(), expected);

    let mut quantity = schema::<Option<Quantity>>();
    assert!(quantity.as_object_mut().unwrap().remove("pattern").is_some());
    assert_eq!(quantity, json!({"x-kubernetes-int-or-string": true}));
}

#[test]
fn raw_json_may_be_anything() {
    let anything = json!({"x-kubernetes-preserve-unknown-fields": true, "nullable": true});
    assert_eq!(schema::<RawExtension>(), anything);
    assert_eq!(schema::<FieldsV1>(), anything);
    assert_eq!(field::<ObjectMeta>("managedFields.fieldsV1"), anything);
}

#[test]
fn messages_that_are_not_objects_have_their_json_form() {
    assert_eq!(schema::<GroupVersion>(), json!({"type": "string", "pattern": "^[^/]*/?[^/]*$"}));
    assert_eq!(field::<APIResource>("verbs"), json!({"type": "array", "items": {"type": "string"}, "nullable": true}));
}

#[test]
fn metadata_is_spelled_out() {
    assert_eq!(field::<ObjectMeta>("name"), json!({"type": "string"}));
    assert_eq!(field::<ObjectMeta>("namespace"), json!({"type": "string"}));
    assert_eq!(field::<ObjectMeta>("labels"), schema::<Map<Str>>());
    assert_eq!(field::<ObjectMeta>("annotations"), schema::<Map<Str>>());
    assert_eq!(field::<ObjectMeta>("finalizers")[LIST_TYPE], "set");
    assert_eq!(field::<ObjectMeta>("ownerReferences")[LIST_KEYS], json!(["uid"]));
    assert_eq!(field::<ObjectMeta>("creationTimestamp"), schema::<Time>());
    assert_eq!(schema::<ObjectMeta>().get("required"), None);
}

#[test]
fn atomic_structs_say_so() {
    assert_eq!(schema::<LabelSelector>()[MAP_TYPE], "atomic");
    assert_eq!(schema::<OwnerReference>()[MAP_TYPE], "atomic");
    assert_eq!(schema::<ObjectMeta>().get(MAP_TYPE), None);
}

#[test]
fn conditions_are_a_map_keyed_on_type() {
    #[derive(JsonSchema, serde::Serialize)]
    struct Status {
        #[serde(default)]
        #[schemars(schema_with = "k8s_types::json_schema::conditions")]
        conditions: Vec<Condition>,
    }

    let conditions = field::<Status>("conditions");
    assert_eq!(conditions[LIST_TYPE], "map");
    assert_eq!(conditions[LIST_KEYS], json!(["type"]));
    assert_eq!(conditions["items"], schema::<Condition>());
    assert_eq!(conditions["items"]["required"], json!(["type", "status", "reason"]));
    assert_eq!(field::<Condition>("status"), json!({"type": "string"}), "constants are not an enum");
}

#[test]
fn other_settings_get_plain_json_schema_without_references() {
    let schema = schemars::schema_for!(Vec<Condition>).to_value();
    assert_eq!(schema.get("$defs"), None);
    assert_eq!(schema["items"]["properties"]["lastTransitionTime"]["type"], json!(["string", "null"]));
}

#[cfg(feature = "apps")]
mod workloads {
    use k8s_types::api::apps::v1::{DeploymentSpec, DeploymentStatus, StatefulSetSpec};
    use k8s_types::api::core::v1::{Container, PersistentVolumeSpec, PodSpec, PodTemplateSpec, ServiceAccount};

    use super::*;

    #[test]
    fn required_fields_are_those_of_the_api() {
        assert_eq!(schema::<PodTemplateSpec>().get("required"), None);
        assert_eq!(schema::<PodSpec>()["required"], json!(["containers"]));
        assert_eq!(schema::<Container>()["required"], json!(["name"]));
        assert_eq!(schema::<DeploymentSpec>()["required"], json!(["selector"]), "an empty template is not written");
    }

    #[test]
    fn only_what_is_written_as_null_is_nullable() {
        assert_eq!(field::<PodSpec>("containers")["nullable"], true);
        assert_eq!(field::<DeploymentSpec>("selector")["nullable"], true);
        assert_eq!(field::<Container>("livenessProbe.grpc.service"), json!({"type": "string", "nullable": true}));
        assert_eq!(field::<PodSpec>("volumes").get("nullable"), None);
        assert_eq!(
            field::<DeploymentSpec>("replicas"),
            json!({"type": "integer", "format": "int32", "minimum": i32::MIN, "maximum": i32::MAX})
        );
    }

    #[test]
    fn list_keys_are_required_or_have_a_default() {
        assert_eq!(field::<Container>("ports")[LIST_KEYS], json!(["containerPort", "protocol"]));
        assert_eq!(field::<Container>("ports")["items"]["required"], json!(["containerPort"]));
        assert_eq!(field::<Container>("ports.protocol"), json!({"type": "string", "default": "TCP"}));
        assert_eq!(field::<PodSpec>("imagePullSecrets.name")["default"], "");
        assert_eq!(field::<ServiceAccount>("secrets.name")["default"], "");
        assert_eq!(field::<DeploymentStatus>("conditions")["items"]["required"][0], "type");
        // The same struct as in `imagePullSecrets`, where its name is no key.
        assert_eq!(field::<PodSpec>("volumes.csi.nodePublishSecretRef.name"), json!({"type": "string"}));
    }

    #[test]
    fn inline_structs_are_flat() {
        assert_eq!(field::<PodSpec>("volumes.emptyDir.sizeLimit"), schema::<Quantity>());
        assert_eq!(field::<Container>("livenessProbe.httpGet.port"), schema::<IntOrString>());
        assert_eq!(field::<PodSpec>("ephemeralContainers")[LIST_KEYS], json!(["name"]));
    }

    #[test]
    fn a_field_overrides_the_map_type_of_its_struct() {
        assert_eq!(field::<PodSpec>("nodeSelector")[MAP_TYPE], "atomic");
        assert_eq!(field::<PersistentVolumeSpec>("claimRef")[MAP_TYPE], "granular");
    }

    #[test]
    fn an_override_requires_only_keys_has_no_defaults_and_takes_null() {
        fn check(theirs: &Value, whole: &Value, path: &str) {
            assert_eq!((theirs.get("default"), &theirs["type"]), (None, &whole["type"]), "{path}");
            assert_eq!(theirs["pattern"], whole["pattern"], "{path}");
            let required = theirs["required"].as_array().map_or(&[][..], Vec::as_slice);
            assert!(required.len() <= usize::from(path.ends_with("[]")), "{path} requires {required:?}");
            for (name, inner) in whole["properties"].as_object().into_iter().flatten() {
                let property = &theirs["properties"][name];
                let is_fixed = required.contains(&json!(name)) || ["apiVersion", "kind"].contains(&name.as_str());
                assert!(property["nullable"] == true || is_fixed, "{path}.{name}");
                assert!(property["nullable"] != true || !required.contains(&json!(name)), "{path}.{name}");
                check(property, inner, &format!("{path}.{name}"));
            }
            if let Some(items) = whole.get("items") {
                check(&theirs["items"], items, &format!("{path}[]"));
            }
        }
        type Spec = k8s_types::patch::Override<PodSpec>;
        check(&schema::<k8s_types::patch::Override<StatefulSetSpec>>(), &schema::<StatefulSetSpec>(), "");
        assert_eq!(field::<Spec>("containers")[LIST_KEYS], json!(["name"]));
        assert_eq!(field::<Spec>("containers.ports")[LIST_TYPE], "atomic");
        assert_eq!(field::<Spec>("containers.ports")["items"]["required"], json!(["containerPort"]));
        assert_eq!(field::<Spec>("nodeSelector")["additionalProperties"]["nullable"], true);
    }

    #[test]
    fn a_kind_that_stands_alone_may_name_no_other() {
        assert_eq!(field::<ServiceAccount>("kind")["pattern"], "^(ServiceAccount)?$");
        assert_eq!(field::<ServiceAccount>("apiVersion")["pattern"], "^(v1)?$");
    }

    #[test]
    fn nested_kinds_may_name_themselves() {
        let claim = &field::<StatefulSetSpec>("volumeClaimTemplates")["items"];
        assert_eq!(claim["properties"]["kind"], json!({"type": "string"}));
        assert_eq!(claim["properties"]["apiVersion"], json!({"type": "string"}));
        assert_eq!(claim["properties"]["metadata"], schema::<ObjectMeta>());
        assert_eq!(claim.get("required"), None);
    }
}

#[test]
#[cfg(feature = "apiextensions")]
fn a_schema_inside_a_schema_is_left_open() {
    use k8s_types::api::apiextensions::v1::JSONSchemaProps;

    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    assert_eq!(field::<JSONSchemaProps>("not"), open);
    assert_eq!(field::<JSONSchemaProps>("properties")["additionalProperties"], open);
    assert_eq!(field::<JSONSchemaProps>("items"), schema::<RawExtension>());
    assert_eq!(field::<JSONSchemaProps>("maximum"), json!({"type": "number", "format": "double"}));
}

#[test]
#[cfg(feature = "resource")]
fn a_list_whose_key_may_be_unset_is_atomic() {
    let devices = field::<k8s_types::api::resource::v1::ResourceClaimStatus>("devices");
    assert_eq!(devices[LIST_TYPE], "atomic");
    assert_eq!(devices.get(LIST_KEYS), None);
    assert_eq!(devices["items"]["properties"]["shareID"], json!({"type": "string"}));
}

#[test]
fn descriptions_are_opt_in_and_change_nothing_else() {
    use k8s_types::api::core::v1::PodTemplateSpec;
    use k8s_types::json_schema::described;
    use k8s_types::patch::Override;

    fn strip(schema: &mut serde_json::Value) -> usize {
        let Some(members) = schema.as_object_mut() else { return 0 };
        let has_own = members.get("description").is_some_and(|text| text.is_string());
        members.retain(|key, _| !(has_own && key == "description"));
        members.values_mut().map(strip).sum::<usize>() + usize::from(has_own)
    }
    fn check<T: k8s_types::json_schema::Describable>() {
        let generator = &mut schemars::SchemaGenerator::default();
        let (mut plain, mut with) = (T::json_schema(generator).to_value(), described::<T>(generator).to_value());
        println!("{} bytes, and {} with descriptions", plain.to_string().len(), with.to_string().len());
        assert_eq!(strip(&mut plain), 0);
        assert!(strip(&mut with) > 1000);
        assert_eq!(with, plain);
    }
    check::<PodTemplateSpec>();
    check::<Option<PodTemplateSpec>>();
    check::<Vec<PodTemplateSpec>>();
    check::<Override<PodTemplateSpec>>();
}
