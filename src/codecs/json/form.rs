//! What a message is in JSON, beyond its fields.

use crate::schema::{Form, MAGIC, Ref, Reflect};
use crate::syntax::Fault;
use crate::values::RawJson;

/// The `kind` and `apiVersion` members to write for a message.
pub(crate) fn type_members(message: &dyn Reflect, stands_alone: bool) -> impl Iterator<Item = (&'static str, &str)> {
    let (kind, api_version) = match (message.message_info().kind, message.unknown_fields().extras()) {
        (Some(info), _) if stands_alone => (info.kind, info.written_version(message.unknown_fields())),
        (_, Some(extras)) => (extras.kind.as_str(), extras.api_version.as_str()),
        _ => ("", ""),
    };
    [("kind", kind), ("apiVersion", api_version)].into_iter().filter(|(_, text)| !text.is_empty())
}

/// Hands over what stands in JSON for a message that is not an object there; `None` is `null`.
pub(crate) fn with_custom_form<R>(message: &dyn Reflect, take: impl FnOnce(Option<Ref<'_>>) -> R) -> R {
    let target = |at: usize| match message.field_at(at) {
        Ref::Pointer(pointer) => pointer.target(),
        _ => None,
    };
    let info = message.message_info();
    match info.form {
        Form::Object => take(Some(Ref::Message(message))),
        Form::Array => take(Some(message.field_at(0))),
        Form::SchemaOrBool => take(target(1).or(Some(message.field_at(0)))),
        Form::SchemaOrList if message.field_at(1).is_zero() => take(target(0)),
        Form::SchemaOrList => take(Some(message.field_at(1))),
        Form::GroupVersion => match (message.field_at(0), message.field_at(1)) {
            (Ref::Str(group), Ref::Str(version)) if !group.is_empty() => {
                take(Some(Ref::Str(&format!("{group}/{version}").into())))
            }
            (_, version) => take(Some(version)),
        },
        Form::RawBody => match info.position("raw", 0).map(|at| message.field_at(at)) {
            Some(Ref::Bytes(bytes)) => take(Some(Ref::Raw(&RawJson::new(bytes.as_slice())))),
            _ => take(None),
        },
    }
}

pub(crate) fn not_json(bytes: &[u8], fault: &Fault) -> String {
    if bytes.starts_with(MAGIC) {
        return "the embedded object is protobuf, which JSON cannot hold; decode it and embed its JSON".into();
    }
    format!("the raw bytes are not JSON: at their byte {}, {fault}", fault.offset())
}
