//! The condition traits.

use proc_macro2::TokenStream;

use super::model::{Message, Schema};

pub fn emit(_schema: &Schema, _message: &Message) -> TokenStream {
    TokenStream::new()
}
