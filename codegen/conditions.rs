//! The condition traits, for every message that has the shape of a condition or holds a list of them.

use proc_macro2::TokenStream;
use quote::quote;

use super::model::{Field, Message, Schema, Shape};
use super::types::Type;

pub fn emit(schema: &Schema, message: &Message) -> TokenStream {
    if is_condition(message) {
        condition(schema, message)
    } else if let Some(list) = condition_list(message) {
        list_holder(schema, message, list)
    } else {
        status_holder(schema, message).unwrap_or_default()
    }
}

fn value<'a>(message: &'a Message, json_name: &str, ty: &Type) -> Option<&'a Field> {
    message.field(json_name).filter(|field| field.shape == Shape::Value && field.ty == *ty)
}

/// Asking for a message leaves out the patterns that a Job matches conditions with.
fn is_condition(message: &Message) -> bool {
    ["type", "status", "message"].iter().all(|name| value(message, name, &Type::Str).is_some())
}

fn condition_list(message: &Message) -> Option<&Field> {
    message.field("conditions").filter(|field| field.shape == Shape::List)
}

fn condition(schema: &Schema, message: &Message) -> TokenStream {
    let name = schema.path_of(message);
    let time = |json_name| value(message, json_name, &Type::Value("Time"));
    let optional = [
        (quote!(reason), value(message, "reason", &Type::Str)),
        (quote!(generation), message.field("observedGeneration")),
        (quote!(transition), time("lastTransitionTime")),
        (quote!(update), time("lastUpdateTime")),
        (quote!(probe), time("lastProbeTime").or(time("lastHeartbeatTime"))),
    ];
    let parts = optional.iter().map(|(part, field)| {
        let field = field.map(|field| &field.ident);
        quote!(#part(#field))
    });
    quote!(__condition_impls!(#name: #(#parts)*);)
}

fn list_holder(schema: &Schema, message: &Message, list: &Field) -> TokenStream {
    if !schema.target(list).is_some_and(is_condition) {
        let problem = format!("the conditions of {} have a new shape; see codegen/conditions.rs", message.full_name);
        return quote!(compile_error!(#problem););
    }
    let (name, item) = (schema.path_of(message), schema.rust_type(&list.ty));
    let generation = message.field("observedGeneration").map(|_| {
        quote! {
            #[inline] fn observed_generation(&self) -> Option<i64> {
                Generation::recorded(&self.observed_generation)
            }
        }
    });
    quote! {
        impl HasConditions for #name {
            type Condition = #item;
            #[inline] fn conditions(&self) -> &[#item] { &self.conditions }
            #[inline] fn conditions_mut(&mut self) -> &mut Vec<#item> { &mut self.conditions }
            #generation
        }
    }
}

fn status_holder(schema: &Schema, message: &Message) -> Option<TokenStream> {
    let status = message.field("status")?;
    let (name, item) = (schema.path_of(message), schema.rust_type(&condition_list(schema.target(status)?)?.ty));
    let (read, edit, generation) = match status.shape {
        Shape::Value => (quote!(&self.status.conditions), quote!(self.status), quote!(&self.status)),
        Shape::Pointer => (
            quote!(self.status.as_deref().map_or(&[], |status| &status.conditions)),
            quote!(self.status.get_or_insert_default()),
            quote!(self.status.as_deref()?),
        ),
        Shape::List | Shape::Map => return None,
    };
    Some(quote! {
        impl HasConditions for #name {
            type Condition = #item;
            #[inline] fn conditions(&self) -> &[#item] { #read }
            #[inline] fn conditions_mut(&mut self) -> &mut Vec<#item> { &mut #edit.conditions }
            #[inline] fn observed_generation(&self) -> Option<i64> {
                HasConditions::observed_generation(#generation)
            }
        }
    })
}
