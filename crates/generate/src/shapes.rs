//! From a schema to Rust's types. Equal structs are one.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::built_in::{Catalog, METADATA};
use crate::{docs, items, properties, text};

pub(crate) const RAW: &str = "api::runtime::RawExtension";

/// The one that Go's generators give every quantity.
const QUANTITY_PATTERN: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// Rust's own, or one of `k8s-types`.
    Named(String),
    /// By its position in [`Shapes::parts`].
    Part(usize),
    /// `Vec`, `Map`, `Option` or `Box`, with what it holds.
    Holder(&'static str, Box<Type>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub(crate) json_name: String,
    pub(crate) type_: Type,
    /// The word for it in `custom_structs!`.
    pub(crate) rule: Option<&'static str>,
}

#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) description: String,
    /// Each with its description.
    pub(crate) fields: Vec<(Field, String)>,
}

/// A JSON pointer into a schema, and what is wrong there.
pub(crate) type Refusal = (String, &'static str);

pub(crate) struct Shapes<'a> {
    catalog: &'a Catalog,
    pub(crate) parts: Vec<Part>,
    positions: HashMap<Vec<Field>, usize>,
    /// The paths of the built-in structs in use.
    pub(crate) reused: BTreeSet<&'a str>,
}

/// The type of a schema that has no parts.
pub(crate) fn leaf(schema: &Value) -> Option<&'static str> {
    if schema["x-kubernetes-int-or-string"] == true {
        return Some(if schema["pattern"] == QUANTITY_PATTERN { "Quantity" } else { "IntOrString" });
    }
    let has_parts = !properties(schema).is_empty() || schema["additionalProperties"].is_object();
    Some(match (text(&schema["type"]), text(&schema["format"])) {
        ("string", "date-time") => "Time",
        ("string", "byte") => "ByteString",
        ("string", _) => "Str",
        ("integer", "int32") => "i32",
        ("integer", _) => "i64",
        ("number", _) => "f64",
        ("boolean", _) => "bool",
        ("object", _) if !has_parts => RAW,
        ("", _) if schema["x-kubernetes-preserve-unknown-fields"] == true => RAW,
        _ => return None,
    })
}

impl Type {
    fn within(self, holder: &'static str) -> Self {
        Self::Holder(holder, self.into())
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        matches!(self, Self::Named(own) if own == name)
    }

    /// Unset must differ from zero where a server may treat the two differently. Text, lists and maps remember an
    /// explicit zero, as in the built-in kinds.
    fn of_field(self, is_always_there: bool) -> Self {
        match &self {
            _ if is_always_there => self,
            Self::Holder(..) => self,
            Self::Named(name) if matches!(&**name, "Str" | "ByteString" | "Time" | RAW) => self,
            Self::Named(name) if !name.starts_with("api::") => self.within("Option"),
            _ => self.within("Box").within("Option"),
        }
    }
}

impl Part {
    pub(crate) fn field(&self, json_name: &str) -> Option<&Type> {
        self.fields.iter().find(|(field, _)| field.json_name == json_name).map(|(field, _)| &field.type_)
    }

    pub(crate) fn is_condition(&self) -> bool {
        ["type", "status", "message"].iter().all(|name| self.field(name).is_some_and(|it| it.is("Str")))
    }
}

impl<'a> Shapes<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, parts: Vec::new(), positions: HashMap::new(), reused: BTreeSet::new() }
    }

    /// The struct of a kind.
    pub(crate) fn root(&mut self, schema: &Value) -> Result<Part, Refusal> {
        let mut own = if schema.is_object() { schema.clone() } else { json!({}) };
        if properties(schema).keys().all(|name| matches!(*name, "apiVersion" | "kind" | "metadata")) {
            let any = json!({"x-kubernetes-preserve-unknown-fields": true});
            own["properties"] = json!({"spec": any, "status": any});
        }
        own["properties"].as_object_mut().into_iter().for_each(|all| {
            all.retain(|name, _| !matches!(&**name, "apiVersion" | "kind" | "metadata"));
        });
        own["required"] = items(&schema["required"]).iter().cloned().chain(["spec".into(), "status".into()]).collect();
        let mut part = self.part(&own)?;
        let metadata = Field { json_name: "metadata".into(), type_: Type::Named(METADATA.into()), rule: None };
        part.fields.insert(0, (metadata, "The name, the labels and what a server records.".into()));
        Ok(part)
    }

    fn part(&mut self, schema: &Value) -> Result<Part, Refusal> {
        let mut part = Part { description: text(&schema["description"]).into(), fields: Vec::new() };
        let required: BTreeSet<&str> = items(&schema["required"]).iter().map(text).collect();
        for (name, inner) in properties(schema) {
            let type_ = self.type_of(name, inner).map_err(|(path, why)| {
                (format!("/properties/{}{path}", name.replace('~', "~0").replace('/', "~1")), why)
            })?;
            let (is_nullable, has_default) = (inner["nullable"] == true, !inner["default"].is_null());
            let type_ =
                type_.of_field(required.contains(name) && !is_nullable && !(has_default && leaf(inner).is_some()));
            let has_zero = !matches!(type_, Type::Holder("Option", _))
                && (leaf(inner).is_some() || matches!(type_, Type::Holder(..)));
            let stays = has_zero && (required.contains(name) || has_default);
            let rule = if is_nullable { Some("nullable") } else { stays.then_some("stays") };
            part.fields.push((Field { json_name: name.into(), type_, rule }, docs::describe(inner)));
        }
        // A condition often has nothing to say.
        let is_condition = part.is_condition();
        for (field, _) in part.fields.iter_mut().filter(|(it, _)| it.json_name == "message" && it.rule == Some("stays"))
        {
            field.rule = Some(if is_condition { "always_sent" } else { "stays" });
        }
        Ok(part)
    }

    fn type_of(&mut self, name: &str, schema: &Value) -> Result<Type, Refusal> {
        if !schema["$ref"].is_null() {
            return Err(("/$ref".into(), "a definition cannot have references"));
        }
        if let Some(leaf) = leaf(schema) {
            return Ok(Type::Named(leaf.into()));
        }
        match text(&schema["type"]) {
            "array" if schema["items"].is_object() => Ok(self.item_of(name, schema, "items")?.within("Vec")),
            "array" => Err(("/items".into(), "a list needs one schema for its items")),
            "object" if properties(schema).is_empty() => {
                Ok(self.item_of(name, schema, "additionalProperties")?.within("Map"))
            }
            "object" => self.struct_of(name, schema),
            _ => Err(("/type".into(), "must be `object`, `array`, `string`, `integer`, `number` or `boolean`")),
        }
    }

    /// Only raw JSON can be `null` in a list or a map.
    fn item_of(&mut self, name: &str, holder: &Value, keyword: &str) -> Result<Type, Refusal> {
        if holder[keyword]["nullable"] == true {
            return Ok(Type::Named(RAW.into()));
        }
        // Only a field can keep the text of a time.
        if leaf(&holder[keyword]) == Some("Time") {
            return Ok(Type::Named("Str".into()));
        }
        self.type_of(name, &holder[keyword]).map_err(|(path, why)| (format!("/{keyword}{path}"), why))
    }

    fn struct_of(&mut self, name: &str, schema: &Value) -> Result<Type, Refusal> {
        if let Some(path) = self.catalog.find(name, schema) {
            self.reused.insert(path);
            return Ok(Type::Named(path.into()));
        }
        let part = self.part(schema)?;
        let shape = part.fields.iter().map(|(field, _)| field.clone()).collect();
        let position = *self.positions.entry(shape).or_insert(self.parts.len());
        if position == self.parts.len() {
            self.parts.push(part);
        } else {
            let both = self.parts[position].fields.iter_mut().zip(&part.fields);
            both.for_each(|((_, kept), (_, other))| docs::keep_shared_facts(kept, other));
        }
        Ok(Type::Part(position))
    }
}
