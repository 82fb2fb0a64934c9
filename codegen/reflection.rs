//! Access to a message's fields by position.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::model::{Field, Message, Shape};
use super::names;

pub fn methods(message: &Message) -> Vec<TokenStream> {
    let table = names::table(&message.name);
    let (shared, exclusive) = (arms(message, &quote!(Ref), &quote!(&)), arms(message, &quote!(Mut), &quote!(&mut)));
    let mut methods = vec![
        quote!(fn table_and_unknown_fields(&self) -> (&'static MessageInfo, &UnknownFields) { (&#table, &self.unknown_fields) }),
        quote!(fn field_at(&self, position: usize) -> Ref<'_> { match position { #shared } }),
        quote!(fn slot_at(&mut self, position: usize) -> Mut<'_> { match position { #exclusive } }),
        quote!(
            fn unknown_fields_slot(&mut self) -> &mut UnknownFields {
                &mut self.unknown_fields
            }
        ),
    ];
    let info = message.is_kind().then(|| names::kind_info(&message.name));
    methods.extend(info.map(|info| quote!(fn own_kind() -> Option<&'static KindInfo> { Some(&#info) })));
    methods
}

/// Callers take positions from the table, so the last field can be the catch-all.
fn arms(message: &Message, wrapper: &TokenStream, borrow: &TokenStream) -> TokenStream {
    let Some((last, others)) = message.fields.split_last() else { return quote!(_ => #wrapper::Message(self)) };
    let positions = (0..others.len()).map(Literal::usize_unsuffixed);
    let (others, last) = (others.iter().map(|field| whole(field, wrapper, borrow)), whole(last, wrapper, borrow));
    quote!(#(#positions => #others,)* _ => #last)
}

/// The field as a `Ref` or a `Mut`.
pub fn whole(field: &Field, wrapper: &TokenStream, borrow: &TokenStream) -> TokenStream {
    let name = &field.ident;
    match field.shape {
        Shape::Value => field.ty.reflected(wrapper, borrow, &quote!(self.#name)),
        Shape::Pointer => quote!(#wrapper::Pointer(#borrow self.#name)),
        Shape::List => quote!(#wrapper::List(#borrow self.#name)),
        Shape::Map => quote!(#wrapper::Map(#borrow self.#name)),
    }
}
