//! Each message's protobuf decoder and encoder.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::model::{Field, Message, Schema, Shape};
use super::types::{META, Type};

fn key(number: u32, wire_type: u32) -> Literal {
    Literal::u32_unsuffixed(number << 3 | wire_type)
}

fn field_key(field: &Field) -> Literal {
    key(field.number, if field.shape == Shape::Map { 2 } else { field.ty.wire_type() })
}

/// The fields and inline structs of one holder, each with its number.
enum Member<'a> {
    Field(&'a Field),
    Inline(u8),
}

fn members(message: &Message, holder: u8) -> Vec<(u32, Member<'_>)> {
    let fields =
        message.fields.iter().filter(|field| field.holder == holder).map(|field| (field.number, Member::Field(field)));
    let inline = (1..).zip(&message.inline).filter(|(_, inline)| inline.parent == holder);
    let mut members: Vec<_> =
        fields.chain(inline.map(|(inner, inline)| (inline.number, Member::Inline(inner)))).collect();
    members.sort_by_key(|(number, _)| *number);
    members
}

pub fn decoder(message: &Message) -> TokenStream {
    let body = read_holder(message, 0);
    quote!(fn read_protobuf_fields<'a>(&mut self, reader: &mut Reader<'a>, rest: &'a [u8]) {
        self.unknown_fields = UnknownFields::default();
        let mut f = Fields { reader, rest };
        #body
    })
}

/// `finish` takes every record that no call before it did.
fn read_holder(message: &Message, holder: u8) -> TokenStream {
    const FIRST_WITH_A_LONG_KEY: u32 = 1 << 11;
    let reads = members(message, holder).into_iter().map(|(number, member)| match member {
        _ if number >= FIRST_WITH_A_LONG_KEY => quote!(compile_error!("the decoder has no keys of three bytes");),
        Member::Field(field) => read_field(message, field),
        Member::Inline(inner) => {
            let (key, body) = (key(number, 2), read_holder(message, inner));
            quote!({ let mut f = f.inline(#key); #body })
        }
    });
    quote!(#(#reads)* f.finish(self, #holder);)
}

fn read_field(message: &Message, field: &Field) -> TokenStream {
    let (name, key) = (&field.ident, field_key(field));
    let in_metadata = message.full_name.strip_prefix(META) == Some(".ObjectMeta");
    let method = match (field.shape, &field.ty) {
        (Shape::List, _) if in_metadata && field.json_name == "managedFields" => quote!(managed_fields),
        (Shape::Map, _) if in_metadata && field.json_name == "annotations" => quote!(annotations),
        (Shape::Map, Type::Str | Type::Value("Quantity")) => quote!(recurring_map),
        (Shape::Map, _) => quote!(map),
        (Shape::List, Type::Message(_)) => quote!(messages),
        (Shape::List, Type::Str) => quote!(strings),
        (Shape::List, _) | (_, Type::Double) => {
            let holder = field.holder;
            return quote!(self.#name = Default::default(); f.by_table(#key, self, #holder););
        }
        (Shape::Pointer, Type::Bool) => quote!(optional_bool),
        (Shape::Pointer, Type::Int32) => quote!(optional_int32),
        (Shape::Pointer, Type::Int64) => quote!(optional_int64),
        (Shape::Pointer, Type::Str) => quote!(optional_string),
        (Shape::Pointer, Type::Value("Time")) => quote!(optional_time),
        (Shape::Pointer, Type::Message(_)) => quote!(boxed),
        (Shape::Value, Type::Bool) => quote!(bool),
        (Shape::Value, Type::Int32) => quote!(int32),
        (Shape::Value, Type::Int64) => quote!(int64),
        (Shape::Value, Type::Str) => quote!(string),
        (Shape::Value, Type::Value("Time")) => quote!(time),
        (Shape::Value, Type::Message(_)) => quote!(message),
        (Shape::Pointer, _) => quote!(optional_other),
        (Shape::Value, _) => quote!(other),
    };
    quote!(f.#method(#key, &mut self.#name);)
}

pub fn encoder(schema: &Schema, message: &Message) -> TokenStream {
    let body = write_holder(schema, message, 0);
    quote!(fn write_protobuf_fields<'a>(&'a self, w: &mut Writer<'a>) { #body })
}

fn write_holder(schema: &Schema, message: &Message, holder: u8) -> TokenStream {
    let writes = members(message, holder).into_iter().map(|(number, member)| match member {
        Member::Field(field) => write_field(schema, message, field),
        Member::Inline(inner) => {
            let (key, body) = (key(number, 2), write_holder(schema, message, inner));
            quote!({ let start = w.open(#key); #body w.close(start); })
        }
    });
    quote!(#(#writes)* w.unknown(&self.unknown_fields, #holder);)
}

fn write_field(schema: &Schema, message: &Message, field: &Field) -> TokenStream {
    let (name, key) = (&field.ident, field_key(field));
    let call = |method: TokenStream| quote!(w.#method(#key, &self.#name););
    let name_in_meta = field.ty.message_name().and_then(|name| name.strip_prefix(META));
    let is_usually_long = matches!(name_in_meta, Some(".ObjectMeta" | ".ManagedFieldsEntry"));
    let write = match (field.shape, &field.ty) {
        (Shape::List, _) if message.is_list_items(field) => call(quote!(items)),
        (Shape::List, _) if is_usually_long => quote!(for item in &self.#name { w.long_message(#key, item); }),
        (Shape::List, Type::Str) => call(quote!(strings)),
        (Shape::List, _) => call(quote!(list)),
        (Shape::Map, _) => call(quote!(map)),
        (Shape::Pointer, Type::Message(_)) => call(quote!(boxed)),
        (Shape::Pointer, _) => call(quote!(optional)),
        (Shape::Value, Type::Bool | Type::Int32 | Type::Int64) => quote!(w.varint(#key, self.#name as u64);),
        (Shape::Value, Type::Str) => call(quote!(string)),
        (Shape::Value, Type::Message(_)) if is_usually_long => call(quote!(long_message)),
        (Shape::Value, Type::Message(_)) => call(quote!(message)),
        (Shape::Value, _) => {
            let value = super::reflection::whole(field, &quote!(Ref), &quote!(&));
            quote!(w.value(#key, #value);)
        }
    };
    if field.shape == Shape::Value && field.is_nil_when_empty(schema) {
        quote!(if !self.#name.is_empty() { #write })
    } else if field.shape == Shape::Value && field.options.flag("deprecated") {
        // Go no longer has the field, so its bytes have it only when it was set here.
        let value = super::reflection::whole(field, &quote!(Ref), &quote!(&));
        quote!(if !#value.is_zero() { #write })
    } else {
        write
    }
}
