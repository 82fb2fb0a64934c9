//! The schema of a custom resource: read from its definition, or inferred from its managedFields.

use serde_json::Value;

use super::field_set::FieldSet;
use super::pairs::Sort;
use super::schema::{Schema, View};
use crate::values::{Map, Str};

#[derive(Clone, Default)]
pub(crate) struct Structural {
    /// Those that hold no schema.
    pub(crate) keywords: Map<Value>,
    pub(crate) properties: Map<Structural>,
    /// Of a map's values.
    pub(crate) values: Option<Box<Structural>>,
    pub(crate) items: Option<Box<Structural>>,
    pub(crate) junctors: Vec<(&'static str, Vec<Structural>)>,
    /// In alphabetical order.
    pub(crate) list_keys: Vec<Str>,
    /// The properties that have a default.
    pub(crate) defaulted: Vec<Str>,
    /// The length of its own default as JSON.
    pub(crate) default_bytes: usize,
    pub(crate) merges_members: bool,
    pub(crate) merges_items: bool,
    pub(crate) keeps_unknown: bool,
    pub(crate) is_nullable: bool,
    pub(crate) is_resource: bool,
    pub(crate) is_inferred: bool,
    /// An inferred property that is owned like a map's entry.
    pub(crate) is_entry: bool,
}

impl Structural {
    pub(crate) fn view(&self) -> Schema<'_> {
        Schema(View::Custom(self))
    }

    /// From an `openAPIV3Schema`. The error says which limit it is past.
    pub(crate) fn of_definition(schema: Value) -> Result<Self, &'static str> {
        let open = || serde_json::json!({"x-kubernetes-preserve-unknown-fields": true});
        Ok(Self { is_resource: true, ..Self::read(if schema.is_null() { open() } else { schema }, 0, &mut 0)? })
    }

    fn read(schema: Value, depth: usize, count: &mut usize) -> Result<Self, &'static str> {
        *count += 1;
        match (depth > 60, *count > 100_000) {
            (true, _) => return Err("nests more than 60 levels"),
            (_, true) => return Err("has more than 100,000 parts"),
            _ => {}
        }
        let mut it = Self { merges_members: true, ..Self::default() };
        let Value::Object(keywords) = schema else { return Ok(Self { is_nullable: true, ..it }) };
        let mut inner = |schema: Value| Self::read(schema, depth + 1, count);
        for (name, value) in keywords {
            let junctor = ["allOf", "anyOf", "oneOf", "not"].into_iter().find(|junctor| *junctor == name);
            match (&*name, value, junctor) {
                ("description", ..) => {}
                ("properties", Value::Object(properties), _) => {
                    let each = properties.into_iter().map(|(name, schema)| inner(schema).map(|it| (name, it)));
                    it.properties = each.collect::<Result<_, _>>()?;
                }
                ("items", schema, _) => it.items = Some(inner(schema)?.into()),
                ("additionalProperties", schema, _) => {
                    it.keywords.extend(schema.as_bool().map(|allows| (name, Value::Bool(allows))));
                    it.values = Some(inner(schema)?.into());
                }
                (_, Value::Array(branches), Some(junctor)) => {
                    it.junctors.push((junctor, branches.into_iter().map(&mut inner).collect::<Result<_, _>>()?));
                }
                (_, branch, Some(junctor)) => it.junctors.push((junctor, vec![inner(branch)?])),
                (_, value, None) => _ = it.keywords.insert(name, value),
            }
        }
        Ok(it.with_facts())
    }

    /// Notes what walks ask at every value.
    fn with_facts(self) -> Self {
        let keyword = |name: &str| self.view().keyword(name);
        let list_type = keyword("x-kubernetes-list-type");
        let keys = keyword("x-kubernetes-list-map-keys").as_array().filter(|_| list_type == "map");
        let mut list_keys: Vec<Str> = keys.into_iter().flatten().filter_map(Value::as_str).map(Str::from).collect();
        list_keys.sort();
        let defaulted = self.properties.iter().filter(|(_, it)| it.default_bytes > 0);
        Self {
            list_keys,
            defaulted: defaulted.map(|(name, _)| name.clone()).collect(),
            default_bytes: if keyword("default").is_null() { 0 } else { keyword("default").to_string().len() },
            merges_members: keyword("x-kubernetes-map-type") != "atomic" && keyword("type") != "array",
            merges_items: list_type == "map" || list_type == "set",
            keeps_unknown: *keyword("x-kubernetes-preserve-unknown-fields") == true,
            is_nullable: *keyword("nullable") == true,
            is_resource: *keyword("x-kubernetes-embedded-resource") == true,
            ..self
        }
    }

    /// What the managers' fields show of an object's schema. Each set comes with whether it was applied.
    pub(crate) fn of_owners(sets: &[(&FieldSet, bool)]) -> Self {
        Self { is_resource: true, merges_members: true, ..Self::infer(sets) }
    }

    fn infer(sets: &[(&FieldSet, bool)]) -> Self {
        let (mut fields, mut items, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for (set, is_applied) in sets {
            for (id, inner) in set.children() {
                match id.sort {
                    Sort::Field => fields.push((id.text, (inner, *is_applied))),
                    Sort::Keys => ids.push((serde_json::from_str::<Value>(&id.text).unwrap_or_default(), inner)),
                    Sort::Value | Sort::Index => {}
                }
                items.extend(matches!(id.sort, Sort::Keys | Sort::Value).then_some((inner, *is_applied)));
            }
        }
        fields.sort_by(|left, right| left.0.cmp(&right.0));
        let properties = fields.chunk_by(|left, right| left.0 == right.0).map(|same| {
            let sets: Vec<_> = same.iter().map(|(_, set)| *set).collect();
            let is_entry = sets.iter().any(|(set, is_applied)| *is_applied && set.is_member && !set.is_leaf());
            (&*same[0].0, Self { is_entry, ..Self::infer(&sets) })
        });
        // An item can lack a key, so the names may differ from item to item.
        let names = ids.iter().filter_map(|(keys, _)| keys.as_object()).flat_map(|keys| keys.keys());
        let list_keys: Vec<Str> = names.map(|name| (name, ())).collect::<Map<()>>().into_keys().collect();
        let mut item = (!items.is_empty()).then(|| Box::new(Self::infer(&items)));
        for (key, default) in list_keys.iter().filter_map(|key| Some((key, likely_default(key, &ids)?))) {
            if let Some(item) = &mut item {
                item.properties.entry(key.clone()).or_default().keywords.insert("default", default.clone());
            }
        }
        Self {
            properties: properties.collect(),
            // FieldsV1 writes an atomic value like an empty one. It is atomic if nobody owns a part of it.
            merges_members: !fields.is_empty(),
            merges_items: item.is_some(),
            items: item,
            list_keys,
            keeps_unknown: true,
            is_nullable: true,
            is_inferred: true,
            ..Self::default()
        }
    }
}

/// An item that was applied without a key has the default in its id, and does not own that field. Failing such an
/// item, the value that all agree on is a safe guess: whoever sent it owns it, so leaving it out is a change anyway.
fn likely_default<'a>(key: &str, items: &'a [(Value, &FieldSet)]) -> Option<&'a Value> {
    let unsent = items.iter().find(|(_, item)| item.is_member && !item.is_leaf() && item.field(key).is_none());
    match unsent {
        Some((keys, _)) => keys.get(key),
        None => items.first()?.0.get(key).filter(|first| items.iter().all(|(keys, _)| keys.get(key) == Some(first))),
    }
}
