//! A serde codec with Go's rules for JSON. It recognises this crate's types by three newtype names, which every other
//! codec ignores.

pub(crate) mod call_state;
mod deserializer;
pub(crate) mod form;
mod strict;
mod suggest;
pub(crate) mod writer;

use std::any::Any;
use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeSeed;

use self::call_state::Decoding;
use self::deserializer::Deserializer;
use self::writer::Writer;
use crate::schema::{DecodeOptions, KindInfo};
use crate::syntax::{Node, fault::Cause, fault::Fault, fault::Limit};

/// Asks the deserializer for a value's exact text.
pub(crate) const RAW_TOKEN: &str = "$k8s_types::Raw";
/// Asks the deserializer to look ahead for an object's apiVersion and kind.
pub(crate) const ANY_KIND_TOKEN: &str = "$k8s_types::AnyKind";
/// Asks the serializer to lend its writer to the generated encoders.
pub(crate) const DIRECT_TOKEN: &str = "$k8s_types::Direct";

pub(crate) const NOT_AN_OBJECT: &str = "expected an object with an apiVersion and a kind";

/// Which fields are written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Style {
    #[default]
    Go,
    /// For people to read: no value field at zero, except a selector and, outside a kind, a required scalar.
    Tidy,
    /// What is set in our structs, with the zeros that were written. Every other serializer gets this.
    Set,
    /// [`Self::Set`], and no `None` in the structs of other crates.
    Apply,
    /// [`Self::Apply`], and no zero in those either. Those in a list stay whole, unless its items merge.
    Partial { merges_items: bool },
}

/// Why a read failed, with what may help to explain it.
pub(crate) struct Failure {
    /// It has only an offset.
    pub(crate) fault: Fault,
    /// The kind that the whole input was being read as, if it is one of ours.
    pub(crate) root_kind: Option<&'static KindInfo>,
    pub(crate) inner_error: Option<Box<dyn Any>>,
}

/// What strict mode made of input that was read to its end.
pub(crate) type Strictly<T> = Result<T, Fault>;

pub(crate) fn read<'de, S: DeserializeSeed<'de>>(
    input: &'de [u8],
    options: &DecodeOptions,
    seed: S,
) -> Result<Strictly<S::Value>, Failure> {
    let mut deserializer = Deserializer::new(input, options);
    let read = || deserializer.located(seed).and_then(|value| deserializer.end().map(|()| value));
    let (outcome, call) = Decoding::during(options, input.len(), read);
    match outcome {
        Ok(value) if options.strict => {
            Ok(strict::check(input, options, deserializer.unknown_keys, &call.unknown_keys).map(|()| value))
        }
        Ok(value) => Ok(Ok(value)),
        Err(mut fault) => {
            if call.spent > call.size_limit {
                fault.cause = Cause::Limit(Limit::DecodedSize, call.size_limit);
            }
            Err(Failure { fault, root_kind: deserializer.root_kind, inner_error: call.inner_error })
        }
    }
}

/// Appends a value to `out`.
pub(crate) fn write<T: Serialize + ?Sized>(value: &T, style: Style, out: Vec<u8>) -> Result<Vec<u8>, Fault> {
    let start = out.len();
    let mut writer = Writer::new(out, style);
    if let Err(fault) = call_state::with_style(style, || value.serialize(&mut writer)) {
        writer.fail(fault);
    }
    writer.finish(start)
}

/// The apiVersion and kind of an object; empty where it has none. As in Go, the keys may be in any case.
pub(crate) fn type_meta(object: &[u8]) -> (Cow<'_, str>, Cow<'_, str>) {
    let mut found = (Cow::default(), Cow::default());
    for member in Node::of(object).members() {
        let slot = match &member.key {
            key if key.eq_ignore_ascii_case("apiVersion") => &mut found.0,
            key if key.eq_ignore_ascii_case("kind") => &mut found.1,
            _ => continue,
        };
        *slot = member.value.as_string().unwrap_or_default();
        if !found.0.is_empty() && !found.1.is_empty() {
            break;
        }
    }
    found
}
