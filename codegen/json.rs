//! Each message's JSON encoder. Decoding goes by the tables.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::model::{Field, Message, Schema, Shape};
use super::reflection;
use super::types::Type;

pub fn encoder(schema: &Schema, message: &Message) -> TokenStream {
    let is_object = !message.is_array && !message.options.flag("custom_json");
    let writes = message.fields.iter().filter(|_| is_object).map(|field| write_field(schema, message, field));
    quote!(fn write_json_fields(&self, w: &mut JsonWriter) { #(#writes)* })
}

/// Spares serde's emitter a call for each absent field. A message with few of those does without.
pub fn absent_fields(schema: &Schema, message: &Message) -> Option<TokenStream> {
    const FEWEST: usize = 5;
    let is_absent = |field: &Field| {
        let name = &field.ident;
        match (field.shape, &field.ty) {
            _ if !field.omits_empty(schema) => None,
            (Shape::Pointer, _) => Some(quote!(self.#name.is_none())),
            (Shape::List | Shape::Map, _) | (_, Type::Str) => Some(quote!(self.#name.is_empty())),
            _ => None,
        }
    };
    assert!(message.fields.len() <= 62, "{} has more fields than there are marks", message.full_name);
    let positions = (0..u64::BITS).map(Literal::u32_unsuffixed).zip(&message.fields);
    let bits: Vec<_> =
        positions.filter_map(|(at, field)| is_absent(field).map(|it| quote!(((#it) as u64) << #at))).collect();
    (bits.len() >= FEWEST).then(|| quote!(fn absent_in_json(&self) -> u64 { #(#bits)|* }))
}

/// The `PaddedKey` of a field, and the statement that goes before it if the name is too long for one.
fn padded_key(json_name: &str) -> (Option<TokenStream>, Literal) {
    const CAPACITY: usize = 31;
    let key = format!("\"{json_name}\":");
    let (start, end) = key.split_at(key.len().saturating_sub(CAPACITY));
    let padded = [format!("{end:CAPACITY$}").as_bytes(), &[end.len() as u8]].concat();
    ((!start.is_empty()).then(|| quote!(w.key_start(#start);)), Literal::byte_string(&padded))
}

/// The method of `src/codecs/json/writer/omit_empty.rs` for a field's type, if there is one.
fn omitting_method(field: &Field) -> Option<TokenStream> {
    Some(match (field.shape, &field.ty) {
        (Shape::Value, Type::Str) => quote!(string_if_any),
        (Shape::Value, _) => return None,
        (Shape::Pointer, Type::Message(_)) => quote!(message_if_any),
        (Shape::Pointer, _) => quote!(value_if_any),
        (Shape::List, _) => quote!(list_if_any),
        (Shape::Map, _) => quote!(map_if_any),
    })
}

fn write_field(schema: &Schema, message: &Message, field: &Field) -> TokenStream {
    let (name, (key_start, key)) = (&field.ident, padded_key(&field.json_name));
    if let Some(method) = omitting_method(field).filter(|_| key_start.is_none() && field.omits_empty(schema)) {
        return quote!(w.#method(#key, &self.#name););
    }
    let write = |place: TokenStream| match &field.ty {
        Type::Str => quote!(w.string_member(#key, &#place);),
        Type::Message(_) => quote!(w.message_member(#key, &#place);),
        ty => {
            let value = ty.reflected(&quote!(Ref), &quote!(&), &place);
            quote!(w.member(#key, #value);)
        }
    };
    let whole = reflection::whole(field, &quote!(Ref), &quote!(&));
    let is_set = match (field.shape, &field.ty) {
        (Shape::Pointer, _) => quote!(let Some(value) = &self.#name),
        (_, Type::Str) => quote!(!self.#name.is_empty()),
        _ if field.is_nil_when_empty(schema) => quote!(!self.#name.is_empty()),
        (_, Type::Bool) => quote!(self.#name),
        (_, Type::Int32 | Type::Int64) => quote!(self.#name != 0),
        _ => quote!(w.has(#whole)),
    };
    let write = match field.shape {
        Shape::Value => write(quote!(self.#name)),
        Shape::Pointer => write(if matches!(field.ty, Type::Message(_)) { quote!(**value) } else { quote!(*value) }),
        Shape::List => quote!(w.member(#key, Ref::List(&self.#name));),
        Shape::Map => quote!(w.map_member(#key, &self.#name);),
    };
    if message.always_sends(field) {
        return quote!(#key_start #write);
    }
    if field.omits_empty(schema) {
        return quote!(if #is_set { #key_start #write });
    }
    if message.is_list_items(field) {
        return quote!(if w.wants(#whole) { #write });
    }
    let may_be_null = field.shape == Shape::Pointer || field.is_nil_when_empty(schema);
    let write = if may_be_null { quote!(if #is_set { #write } else { w.null_member(#key); }) } else { write };
    match (&key_start, &field.ty) {
        (Some(_), _) => quote!(if w.wants(#whole) { #key_start #write }),
        _ if may_be_null => write,
        (None, Type::Str) => quote!(w.string_if_wanted(#key, &self.#name);),
        (None, Type::Message(_)) => quote!(w.message_if_wanted(#key, &self.#name);),
        (None, _) => quote!(w.member_if_wanted(#key, #whole);),
    }
}
