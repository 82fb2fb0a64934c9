//! Each message's static table, as `src/schema/tables` defines it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::model::{Field, Message, Schema, Shape};
use super::names;
use super::output::Result;
use super::types::Type;

/// Strings that `Debug` hides. Byte strings and raw JSON hide themselves.
const SECRET_FIELDS: &[(&str, &str)] =
    &[("Secret", "stringData"), ("TokenRequestStatus", "token"), ("TokenReviewSpec", "token")];

pub fn emit(schema: &Schema, module: &str, message: &Message) -> Result<TokenStream> {
    let (table, name, atomic) = (names::table(&message.name), &message.name, message.options.flag("atomic"));
    let fields = message.fields.iter().map(|field| field_info(schema, message, field));
    let (numbers, parents): (Vec<_>, Vec<_>) =
        message.inline.iter().map(|inline| (inline.number, inline.parent)).unzip();
    let form = format_ident!("{}", form(message)?);
    let kind = optional(message.is_kind().then(|| names::kind_info(name)).map(|info| quote!(&#info)));
    Ok(quote! {
        pub(crate) static #table: MessageInfo = MessageInfo {
            name: #name,
            module: #module,
            fields: &[#(#fields),*],
            inline: &[#(tables::InlineInfo { number: #numbers, parent: #parents }),*],
            form: tables::Form::#form,
            atomic: #atomic,
            kind: #kind,
        };
    })
}

fn form(message: &Message) -> Result<&'static str> {
    Ok(match message.name.as_str() {
        _ if message.is_array => "Array",
        _ if !message.options.flag("custom_json") => "Object",
        "JSONSchemaPropsOrBool" => "SchemaOrBool",
        "JSONSchemaPropsOrArray" | "JSONSchemaPropsOrStringArray" => "SchemaOrList",
        "GroupVersion" => "GroupVersion",
        "Unknown" => "RawBody",
        _ => {
            return Err(
                format!("{} has its own JSON form in Go, which must be written by hand", message.full_name).into()
            );
        }
    })
}

pub fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

fn field_info(schema: &Schema, message: &Message, field: &Field) -> TokenStream {
    let Field { json_name, number, holder, .. } = field;
    let (rust_name, omit_empty, required) =
        (field.ident.to_string(), field.omits_empty(schema), field.options.flag("required"));
    let shape = match field.shape {
        Shape::Value => quote!(Value),
        Shape::Pointer => quote!(Pointer),
        Shape::List => quote!(List),
        Shape::Map => quote!(Map),
    };
    let variant = field.ty.variant();
    let table =
        if let Type::Message(name) = &field.ty { Some(schema.path_beside(name, &names::table(name))) } else { None };
    let table = table.map(|table| quote!((&#table)));
    let rules = rules(schema, message, field);
    quote! {
        FieldInfo {
            json_name: #json_name, rust_name: #rust_name, number: #number, holder: #holder, shape: tables::Shape::#shape,
            ty: tables::Type::#variant #table, omit_empty: #omit_empty, required: #required, rules: #rules,
        }
    }
}

/// The values of a named type that takes no others.
fn choices<'a>(schema: &'a Schema, field: &Field) -> Option<Vec<&'a str>> {
    let (package, name) = field.options.text("constants")?.rsplit_once('.')?;
    let files = schema.files.iter().filter(|file| file.entry.package == package);
    let named = files.flat_map(|file| file.options.messages("named_type")).find(|it| it.text("name") == Some(name))?;
    let values = named.messages("constant").into_iter().filter_map(|constant| constant.text("value"));
    named.flag("closed").then(|| Vec::from_iter(std::collections::BTreeSet::from_iter(values)))
}

fn rules(schema: &Schema, message: &Message, field: &Field) -> TokenStream {
    let strategies = field.options.text("patch_strategy").unwrap_or_default();
    let mut rules = Vec::new();
    for (rule, is_on) in [
        ("merge", strategies.contains("merge")),
        ("retain_keys", strategies.contains("retainKeys")),
        ("replace", strategies.contains("replace")),
        ("secret", SECRET_FIELDS.contains(&(&message.name, &field.json_name))),
        ("always_sent", message.always_sends(field)),
    ] {
        let rule = format_ident!("{rule}");
        rules.extend(is_on.then(|| quote!(#rule: true)));
    }
    for name in ["merge_key", "list_type", "map_type", "default_json"] {
        let rule = format_ident!("{name}");
        rules.extend(field.options.text(name).map(|value| quote!(#rule: Some(#value))));
    }
    for (name, texts) in [
        ("list_keys", field.options.texts("list_key")),
        ("feature_gates", field.options.texts("feature_gate")),
        ("choices", choices(schema, field).unwrap_or_default()),
    ] {
        let rule = format_ident!("{name}");
        rules.extend((!texts.is_empty()).then(|| quote!(#rule: &[#(#texts),*])));
    }
    if rules.is_empty() {
        quote!(&tables::NO_RULES)
    } else {
        quote!(&tables::Rules { #(#rules,)* ..tables::Rules::NONE })
    }
}
