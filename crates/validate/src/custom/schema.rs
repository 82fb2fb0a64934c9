//! A definition's schema. Rules are compiled when an object first needs them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde_json::{Map, Value};

use crate::cel::Rule;

const MAX_DEPTH: usize = 60;
const MAX_NODES: usize = 100_000;

#[derive(Default)]
pub(super) struct Schema {
    /// Those that hold no schema.
    pub(super) keywords: Value,
    pub(super) properties: BTreeMap<String, Schema>,
    /// Of a map's values.
    pub(super) values: Option<Box<Schema>>,
    pub(super) items: Option<Box<Schema>>,
    /// `allOf`, `anyOf`, `oneOf` and `not`.
    pub(super) junctors: Vec<(&'static str, Vec<Schema>)>,
    /// Whether it has an apiVersion, a kind and metadata.
    pub(super) is_resource: bool,
    rules: OnceLock<Vec<Rule>>,
}

impl Schema {
    pub(super) fn root(value: Value) -> Result<Self, &'static str> {
        let value =
            if value.is_null() { serde_json::json!({"x-kubernetes-preserve-unknown-fields": true}) } else { value };
        Ok(Self { is_resource: true, ..Self::new(value, 0, &mut 0)? })
    }

    fn new(value: Value, depth: usize, count: &mut usize) -> Result<Self, &'static str> {
        *count += 1;
        match (depth > MAX_DEPTH, *count > MAX_NODES) {
            (true, _) => return Err("nests more than 60 levels"),
            (_, true) => return Err("has more than 100,000 parts"),
            _ => {}
        }
        let Value::Object(mut keywords) = value else { return Ok(Self::default()) };
        let (mut it, mut inner) = (Self::default(), |value: Value| Self::new(value, depth + 1, count));
        keywords.remove("description");
        if let Some(Value::Object(properties)) = keywords.remove("properties") {
            it.properties =
                properties.into_iter().map(|(name, value)| Ok((name, inner(value)?))).collect::<Result<_, &str>>()?;
        }
        it.items = keywords.remove("items").map(&mut inner).transpose()?.map(Box::new);
        if let Some(values) = keywords.get_mut("additionalProperties") {
            it.values = Some(inner(if values.is_object() { values.take() } else { Value::Null })?.into());
        }
        for name in ["allOf", "anyOf", "oneOf", "not"] {
            let branches = match keywords.remove(name) {
                Some(Value::Array(branches)) => branches,
                Some(branch) => vec![branch],
                None => continue,
            };
            it.junctors.push((name, branches.into_iter().map(&mut inner).collect::<Result<_, _>>()?));
        }
        it.keywords = keywords.into();
        Ok(Self { is_resource: it.keywords["x-kubernetes-embedded-resource"] == true, ..it })
    }

    /// Of a field or a map's value.
    pub(super) fn member(&self, name: &str) -> Option<&Self> {
        self.properties.get(name).or(self.values.as_deref())
    }

    pub(super) fn list(&self, keyword: &str) -> &[Value] {
        self.keywords[keyword].as_array().map_or(&[], Vec::as_slice)
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = (&Value, &Rule)> {
        let written = self.list("x-kubernetes-validations");
        written
            .iter()
            .zip(self.rules.get_or_init(|| written.iter().map(|rule| Rule::new(rule, self.types())).collect()))
    }

    /// Only the parts that CEL reads otherwise than as plain JSON: maps, times, durations and bytes.
    fn types(&self) -> Map<String, Value> {
        let mut types = Map::new();
        let mut add =
            |key: &str, value: Map<String, Value>| (!value.is_empty()).then(|| types.insert(key.into(), value.into()));
        let properties = self.properties.iter().map(|(name, it)| (name, it.types())).filter(|(_, it)| !it.is_empty());
        add("properties", properties.map(|(name, it)| (name.clone(), it.into())).collect());
        add("items", self.items.as_deref().map(Self::types).unwrap_or_default());
        types.extend(self.values.iter().map(|it| ("additionalProperties".into(), it.types().into())));
        let format = self.keywords["format"].as_str().filter(|it| ["date-time", "duration", "byte"].contains(it));
        types.extend(format.map(|format| ("format".into(), format.into())));
        types
    }
}
