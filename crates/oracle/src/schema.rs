//! The server's own OpenAPI. Cases are made from it, so they have only fields that this server knows.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::client::{items, prefix};
use crate::{Client, text, type_name};

/// The metadata that cases vary. The rest names the object, or is the server's.
const VARIED_METADATA: [&str; 4] = ["labels", "annotations", "finalizers", "ownerReferences"];

#[derive(Default)]
pub struct Schemas {
    named: BTreeMap<String, Value>,
    /// The name of each kind's schema.
    kinds: BTreeMap<String, String>,
}

/// A schema, with its references followed.
#[derive(Clone, Copy)]
pub(crate) struct Type<'a> {
    /// The last named type on the way here.
    pub(crate) name: &'a str,
    pub(crate) schema: &'a Value,
}

/// A value inside an object.
pub struct Place<'a> {
    /// A JSON pointer.
    pub pointer: String,
    /// The field that holds it, or holds its list or map, as `io.k8s.api.core.v1.Container.image`.
    pub field: String,
    pub value: &'a Value,
    pub(crate) ty: Type<'a>,
}

impl Place<'_> {
    /// Whether it is the field's own value, and not an item or an entry.
    pub fn is_field(&self) -> bool {
        self.field.rsplit('.').next() == self.pointer.rsplit('/').next()
    }
}

impl Schemas {
    /// Fetches the schemas of these objects' groups.
    pub fn fetch(client: &Client, objects: &[Value]) -> Result<Self> {
        let mut schemas = Self::default();
        for api_version in objects.iter().map(|object| text(&object["apiVersion"])).collect::<BTreeSet<_>>() {
            let path = format!("/openapi/v3{}", prefix(api_version));
            client.wait_for(&path)?;
            let mut document = client.get(&path)?;
            let named = document["components"]["schemas"].as_object_mut().context("a document without schemas")?;
            schemas.named.extend(std::mem::take(named));
        }
        for (name, schema) in &schemas.named {
            for it in items(&schema["x-kubernetes-group-version-kind"]) {
                let kind = format!("{}/{} {}", text(&it["group"]), text(&it["version"]), text(&it["kind"]));
                schemas.kinds.insert(kind.trim_start_matches('/').into(), name.clone());
            }
        }
        Ok(schemas)
    }

    pub fn extend(&mut self, other: Self) {
        self.named.extend(other.named);
        self.kinds.extend(other.kinds);
    }

    /// Learns the first version of a definition, and gives an object of it that has only a name.
    pub fn add_definition(&mut self, definition: &Value) -> Value {
        let (spec, version) = (&definition["spec"], &definition["spec"]["versions"][0]);
        let api_version = format!("{}/{}", text(&spec["group"]), text(&version["name"]));
        let object = json!({"apiVersion": api_version, "kind": spec["names"]["kind"], "metadata": {"name": "a"}});
        let mut schema = version["schema"]["openAPIV3Schema"].clone();
        schema["x-kubernetes-group-version-kind"] = json!([]);
        schema["properties"]["metadata"] = json!({"$ref": "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"});
        self.named.insert(type_name(&object), schema);
        self.kinds.insert(type_name(&object), type_name(&object));
        object
    }

    /// The type of a field at the top of an object, even of its status.
    pub(crate) fn top_field(&self, object: &Value, name: &str) -> Option<Type<'_>> {
        let root = self.root(object)?;
        Some(self.resolve(root, root.schema["properties"].get(name)?))
    }

    pub(crate) fn resolve<'a>(&'a self, outer: Type<'a>, schema: &'a Value) -> Type<'a> {
        let reference = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str());
        let named = reference.and_then(|it| self.named.get_key_value(it.rsplit('/').next()?));
        named.map_or(Type { name: outer.name, schema }, |(name, schema)| Type { name, schema })
    }

    /// The fields that cases may vary.
    pub(crate) fn fields<'a>(&'a self, ty: Type<'a>) -> impl Iterator<Item = (&'a str, Type<'a>)> {
        let is_kind = ty.schema.get("x-kubernetes-group-version-kind").is_some();
        let is_varied = move |name: &str| match name {
            "apiVersion" | "kind" | "status" if is_kind => false,
            _ => !ty.name.ends_with(".ObjectMeta") || VARIED_METADATA.contains(&name),
        };
        let fields = ty.schema["properties"].as_object().into_iter().flatten().filter(move |(name, _)| is_varied(name));
        fields.map(move |(name, schema)| (name.as_str(), self.resolve(ty, schema)))
    }

    /// The type of a list's items or a map's values.
    pub(crate) fn element<'a>(&'a self, ty: Type<'a>) -> Option<Type<'a>> {
        Some(self.resolve(ty, ty.schema.get("items").or(ty.schema.get("additionalProperties"))?))
    }

    fn root(&self, object: &Value) -> Option<Type<'_>> {
        let name = self.kinds.get(&type_name(object))?;
        Some(Type { name, schema: &self.named[name] })
    }

    /// The object itself, and then everything in it that cases may vary.
    pub fn places<'a>(&'a self, object: &'a Value) -> Vec<Place<'a>> {
        let root = |ty| Place { pointer: String::new(), field: String::new(), value: object, ty };
        let (mut places, mut next): (Vec<_>, _) = (self.root(object).map(root).into_iter().collect(), 0);
        while let Some(outer) = places.get(next) {
            let inner = |step: &str, field, value, ty| {
                let pointer = format!("{}/{}", outer.pointer, step.replace('~', "~0").replace('/', "~1"));
                Place { pointer, field, value, ty }
            };
            let found: Vec<_> = match (outer.value, self.element(outer.ty)) {
                (Value::Array(items), Some(ty)) => items
                    .iter()
                    .enumerate()
                    .map(|(at, it)| inner(&at.to_string(), outer.field.clone(), it, ty))
                    .collect(),
                (Value::Object(entries), Some(ty)) => {
                    entries.iter().map(|(key, it)| inner(key, outer.field.clone(), it, ty)).collect()
                }
                (Value::Object(members), None) => (self.fields(outer.ty))
                    .filter_map(|(name, ty)| Some((name, members.get(name)?, ty)))
                    .map(|(name, it, ty)| inner(name, format!("{}.{name}", outer.ty.name), it, ty))
                    .collect(),
                _ => Vec::new(),
            };
            places.extend(found);
            next += 1;
        }
        places
    }

    /// Every field that a case of these objects' kinds could have, named as in [`Place::field`].
    pub fn reachable_fields(&self, objects: &[Value]) -> BTreeSet<String> {
        let (mut found, mut open): (_, Vec<_>) =
            (BTreeSet::new(), objects.iter().filter_map(|it| self.root(it)).collect());
        while let Some(ty) = open.pop() {
            open.extend(self.element(ty));
            let new = self.fields(ty).filter(|(name, _)| found.insert(format!("{}.{name}", ty.name)));
            open.extend(new.map(|(_, inner)| inner));
        }
        found
    }
}
