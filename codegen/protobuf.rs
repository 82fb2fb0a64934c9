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

/// The fields and inline structs of one scope, each with its number.
enum Member<'a> {
    Field(&'a Field),
    Inline(u8),
}

fn members(message: &Message, scope: u8) -> Vec<(u32, Member<'_>)> {
    let fields =
        message.fields.iter().filter(|field| field.scope == scope).map(|field| (field.number, Member::Field(field)));
    let inline = (1..).zip(&message.inline).filter(|(_, inline)| inline.parent_scope == scope);
    let mut members: Vec<_> =
        fields.chain(inline.map(|(inner, inline)| (inline.number, Member::Inline(inner)))).collect();
    members.sort_by_key(|(number, _)| *number);
    members
}

pub fn decoder(message: &Message) -> TokenStream {
    let body = read_scope(message, 0);
    quote!(fn read_protobuf_fields(&mut self, r: &mut Reader<'_>) { #body })
}

fn read_scope(message: &Message, scope: u8) -> TokenStream {
    let arms = members(message, scope).into_iter().map(|(number, member)| match member {
        Member::Field(field) => read_field(message, field),
        Member::Inline(inner) => {
            let (key, body) = (key(number, 2), read_scope(message, inner));
            quote!(#key => { let outer_end = r.enter(); #body r.leave(outer_end) })
        }
    });
    quote!(loop { match r.key() { 0 => break, #(#arms)* key => r.unknown(key, self, #scope) } })
}

fn read_field(message: &Message, field: &Field) -> TokenStream {
    let (name, key) = (&field.ident, field_key(field));
    let slot = quote!(&mut self.#name);
    let in_metadata = message.full_name.strip_prefix(META) == Some(".ObjectMeta");
    let read = match (field.shape, &field.ty) {
        (Shape::List, _) if in_metadata && field.json_name == "managedFields" => quote!(r.managed_fields(#key, #slot)),
        (Shape::Map, _) if in_metadata && field.json_name == "annotations" => quote!(r.annotations(#key, #slot)),
        (Shape::Map, _) => quote!(r.map(#key, #slot)),
        (Shape::List, _) => quote!(r.list(#key, #slot)),
        (Shape::Pointer, Type::Bool) => quote!(r.bool(self.#name.insert(false))),
        (Shape::Pointer, Type::Int32) => quote!(r.int32(self.#name.insert(0))),
        (Shape::Pointer, Type::Int64) => quote!(r.int64(self.#name.insert(0))),
        (Shape::Pointer, _) => quote!(r.pointer(#slot)),
        (Shape::Value, Type::Bool) => quote!(r.bool(#slot)),
        (Shape::Value, Type::Int32) => quote!(r.int32(#slot)),
        (Shape::Value, Type::Int64) => quote!(r.int64(#slot)),
        (Shape::Value, Type::Str) => quote!(r.string(#slot)),
        (Shape::Value, Type::Value("Time")) => quote!(r.time(#slot)),
        (Shape::Value, Type::Message(_)) => quote!(r.message(#slot)),
        (Shape::Value, ty) => {
            let slot = ty.reflected(&quote!(Mut), &quote!(&mut), &quote!(self.#name));
            quote!(r.value(#slot))
        }
    };
    let packed = (field.shape == Shape::List && field.ty.wire_type() != 2).then(|| {
        let key = self::key(field.number, 2);
        quote!(#key => r.packed(#slot),)
    });
    quote!(#key => #read, #packed)
}

pub fn encoder(schema: &Schema, message: &Message) -> TokenStream {
    let body = write_scope(schema, message, 0);
    quote!(fn write_protobuf_fields<'a>(&'a self, w: &mut Writer<'a>) { #body })
}

fn write_scope(schema: &Schema, message: &Message, scope: u8) -> TokenStream {
    let writes = members(message, scope).into_iter().map(|(number, member)| match member {
        Member::Field(field) => write_field(schema, field),
        Member::Inline(inner) => {
            let (key, body) = (key(number, 2), write_scope(schema, message, inner));
            quote!({ let start = w.open(#key); #body w.close(start); })
        }
    });
    quote!(#(#writes)* w.unknown(&self.unknown_fields, #scope);)
}

fn write_field(schema: &Schema, field: &Field) -> TokenStream {
    let (name, key) = (&field.ident, field_key(field));
    let write = |place: TokenStream| match &field.ty {
        Type::Bool | Type::Int32 | Type::Int64 => quote!(w.varint(#key, #place as u64);),
        Type::Str => quote!(w.string(#key, &#place);),
        Type::Message(_) => quote!(w.message(#key, &#place);),
        ty => {
            let value = ty.reflected(&quote!(Ref), &quote!(&), &place);
            quote!(w.value(#key, #value);)
        }
    };
    let write = match field.shape {
        Shape::Value => write(quote!(self.#name)),
        Shape::Pointer => {
            let write = write(if matches!(field.ty, Type::Message(_)) { quote!(**value) } else { quote!(*value) });
            quote!(if let Some(value) = &self.#name { #write })
        }
        Shape::List => quote!(w.list(#key, &self.#name);),
        Shape::Map => quote!(w.map(#key, &self.#name);),
    };
    if field.is_nil_when_empty(schema) {
        quote!(if !self.#name.is_empty() { #write })
    } else if field.shape == Shape::Value && field.options.flag("deprecated") {
        // Go no longer has the field, so its bytes have it only when it was set here.
        let value = super::reflection::whole(field, &quote!(Ref), &quote!(&));
        quote!(if !#value.is_zero() { #write })
    } else {
        write
    }
}
