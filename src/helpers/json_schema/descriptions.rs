//! The fields' sentences, as `description`s.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use crate::messages::traits::ApiMessage;
use crate::patch::overrides::Override;
use crate::schema::{Form, MessageInfo, Reflect};
use crate::values::Map;

/// Each message's sentence, and then those of its fields, a line each. Only [`described`] leads here, so the linker
/// leaves them out of other programs.
static SENTENCES: &[(&MessageInfo, &str)] = include!(concat!(env!("OUT_DIR"), "/helpers/sentences.rs"));

/// What [`described`] takes: one of this crate's structs, or an `Option`, `Vec`, [`Map`] or [`Override`] of one.
pub trait Describable: JsonSchema {
    #[doc(hidden)]
    fn table() -> &'static MessageInfo;
}

impl<T: ApiMessage + JsonSchema> Describable for T {
    fn table() -> &'static MessageInfo {
        <dyn Reflect>::message_info(&T::default())
    }
}

macro_rules! containers {
    ($($container:ident: $bound:path),*) => {$(
        impl<T: Describable + $bound> Describable for $container<T> {
            fn table() -> &'static MessageInfo {
                T::table()
            }
        }
    )*};
}
containers!(Option: Sized, Vec: Sized, Map: Sized, Override: ApiMessage);

/// The schema of `T` with a `description` on every field, for `kubectl explain`.
///
/// It is a choice for each field, since descriptions make a CRD larger: a `PodTemplateSpec` goes from 77 KB of JSON
/// to 193 KB. Client-side `kubectl apply` refuses a CRD of more than 262 KB; `--server-side` does not.
/// schemars takes a field with `schema_with` as required unless it has `#[serde(default)]`.
///
/// ```
/// use k8s_types::api::core::v1::PodTemplateSpec;
///
/// #[derive(schemars::JsonSchema)]
/// struct DatabaseSpec {
///     #[schemars(schema_with = "k8s_types::json_schema::described::<PodTemplateSpec>")]
///     template: PodTemplateSpec,
/// }
///
/// let schema = schemars::schema_for!(DatabaseSpec).to_value();
/// let pod = &schema["properties"]["template"]["properties"]["spec"]["properties"];
/// assert!(pod["terminationGracePeriodSeconds"]["description"].as_str().unwrap().contains("30"));
/// ```
pub fn described<T: Describable>(generator: &mut SchemaGenerator) -> Schema {
    let mut schema = T::json_schema(generator).to_value();
    describe(&mut schema, T::table());
    if let (Value::Object(root), Some(own)) = (&mut schema, sentences(T::table()).next()) {
        root.insert("description".into(), own.into());
    }
    Schema::try_from(schema).unwrap_or_default()
}

fn sentences(message: &MessageInfo) -> impl Iterator<Item = &'static str> + use<> {
    SENTENCES.iter().find(|(table, _)| std::ptr::eq(*table, message)).map_or("", |(_, text)| text).lines()
}

/// `schema` is that of the message, or of a list or a map of it.
fn describe(schema: &mut Value, message: &'static MessageInfo) {
    for container in ["items", "additionalProperties"] {
        schema.get_mut(container).into_iter().for_each(|inner| describe(inner, message));
    }
    let Some(properties) = schema.get_mut("properties").filter(|_| message.form == Form::Object) else { return };
    for (field, sentence) in message.fields.iter().zip(sentences(message).skip(1).chain(std::iter::repeat(""))) {
        let Some(property) = properties.get_mut(field.json_name) else { continue };
        field.message().into_iter().for_each(|inner| describe(property, inner));
        if let (Value::Object(property), false) = (property, sentence.is_empty()) {
            property.insert("description".into(), sentence.into());
        }
    }
}
