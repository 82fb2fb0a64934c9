//! Small seeded changes to objects.

use std::collections::HashMap;

use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::schema::{Place, Type};
use crate::{Client, Schemas, spoil, type_name, values};

/// How often each field is added before the choice is left to chance.
const TRIES: usize = 5;
/// A larger object is not changed further.
const MAX_PARENT_BYTES: usize = 2500;

pub struct Generator<'a> {
    schemas: &'a Schemas,
    pub rng: Rng,
    /// The values that the seeds have for each field.
    known: HashMap<String, Vec<Value>>,
    tries: HashMap<String, usize>,
}

impl<'a> Generator<'a> {
    pub fn new(schemas: &'a Schemas, seeds: &[Value], seed: u64) -> Self {
        let mut known: HashMap<_, Vec<_>> = HashMap::new();
        for place in seeds.iter().flat_map(|seed| schemas.places(seed)) {
            if place.is_field() {
                known.entry(place.field).or_default().push(place.value.clone());
            }
        }
        Self { schemas, rng: Rng::with_seed(seed), known, tries: HashMap::new() }
    }

    /// The seeds and their descendants, each with what the server would store, until there are `count` distinct ones.
    pub fn accepted(&mut self, client: &Client, seeds: &[Value], count: usize) -> Result<Vec<(Value, Value)>> {
        let ask = |seed: &Value| Ok((seed.clone(), client.dry_create(seed)?.accepted().context(type_name(seed))?));
        let mut cases = seeds.iter().map(ask).collect::<Result<Vec<_>>>()?;
        let mut seen: std::collections::HashSet<_> = seeds.iter().map(Value::to_string).collect();
        let mut families: Vec<_> = seeds.iter().map(|seed| vec![seed.clone()]).collect();
        // A seed gets a share that grows with its size.
        let shares = seeds.iter().enumerate().flat_map(|(at, seed)| vec![at; 1 + seed.to_string().len() / 200]);
        let shares: Vec<_> = shares.collect();
        while cases.len() < count {
            let family = &mut families[shares[self.rng.usize(..shares.len())]];
            let newest = self.rng.usize(..family.len()).max(self.rng.usize(..family.len()));
            let object = self.change(&family[newest]);
            let text = object.to_string();
            let is_small = text.len() <= MAX_PARENT_BYTES;
            if !seen.insert(text) {
                continue;
            }
            let reply = client.dry_create(&object)?;
            if reply.is_accepted() {
                family.extend(is_small.then(|| object.clone()));
                cases.push((object, reply.json()?));
            }
        }
        Ok(cases)
    }

    /// A copy with one value added, removed, emptied, replaced or reordered. The server may well refuse it.
    pub fn change(&mut self, object: &Value) -> Value {
        let (places, mut changed) = (self.schemas.places(object), object.clone());
        let inner: Vec<_> = places.iter().filter(|it| !["", "/metadata"].contains(&&*it.pointer)).collect();
        let edit = match (self.rng.u8(..10), self.rng.choice(inner)) {
            (0..4, _) | (_, None) => self.add_field(&places),
            (4..6, Some(place)) => without(object, &place.pointer),
            (6, Some(place)) => Some((place.pointer.clone(), zero(place.value))),
            (_, Some(place)) => Some((place.pointer.clone(), self.vary(place))),
        };
        if let Some((slot, value)) = edit.and_then(|(pointer, value)| Some((changed.pointer_mut(&pointer)?, value))) {
            *slot = value;
        }
        changed
    }

    pub fn with_spec(&mut self, object: &Value) -> Value {
        self.with_invented(object, "spec")
    }

    pub fn with_status(&mut self, object: &Value) -> Value {
        self.with_invented(object, "status")
    }

    fn with_invented(&mut self, object: &Value, name: &str) -> Value {
        let mut changed = object.clone();
        if let Some(ty) = self.schemas.top_field(object, name) {
            changed[name] = values::invent(self.schemas, ty, name, &mut self.rng);
        }
        changed
    }

    /// A copy with one more field.
    pub fn grow(&mut self, object: &Value) -> Value {
        let (edit, mut changed) = (self.add_field(&self.schemas.places(object)), object.clone());
        if let Some((slot, value)) = edit.and_then(|(pointer, value)| Some((changed.pointer_mut(&pointer)?, value))) {
            *slot = value;
        }
        changed
    }

    /// A value of a schema, which mostly has the fields that a rule names, and often the rule's own texts and numbers.
    pub fn reaching(&mut self, schema: &Value, rule: &str) -> Value {
        let words = Vec::from_iter(rule.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()));
        let mut value = values::invent(self.schemas, Type { name: "", schema }, "", &mut self.rng);
        match (&mut value, schema.get("items").or(schema.get("additionalProperties"))) {
            (Value::Array(items), Some(item)) => {
                *items = (0..self.rng.u8(..4)).map(|_| self.reaching(item, rule)).collect()
            }
            (Value::Object(entries), Some(entry)) => {
                let keys = Vec::from_iter(rule.split(['\'', '"']).skip(1).step_by(2).chain(["a"]));
                entries.extend(self.rng.choice(keys).map(|key| (key.into(), self.reaching(entry, rule))));
            }
            (Value::Object(members), None) => {
                for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
                    if words.contains(&&**name) && self.rng.u8(..3) > 0 {
                        members.insert(name.clone(), self.reaching(inner, rule));
                    }
                }
                if schema["x-kubernetes-embedded-resource"] == true {
                    let name = self.rng.choice(words).map(str::to_lowercase);
                    members.extend(
                        [("apiVersion", json!("a/v1")), ("kind", json!("A")), ("metadata", json!({"name": name}))]
                            .map(|(name, it)| (name.into(), it)),
                    );
                }
            }
            (Value::String(text), _) if schema.get("enum").is_none() && self.rng.bool() => {
                let texts = Vec::from_iter(rule.split(['\'', '"']).skip(1).step_by(2).chain(["", "1h", "é"]));
                *text = self.rng.choice(texts).unwrap_or_default().into();
            }
            _ => {}
        }
        value
    }

    /// A copy with an odd value at one place, or at any if there is no `pointer`.
    pub fn spoil(&mut self, object: &Value, pointer: Option<&str>, may_change_type: bool) -> Value {
        let (places, mut changed) = (self.schemas.places(object), object.clone());
        let places = Vec::from_iter(places.iter().skip(1).filter(|place| pointer.is_none_or(|it| it == place.pointer)));
        if let Some((place, slot)) =
            self.rng.choice(places).and_then(|it| Some((it, changed.pointer_mut(&it.pointer)?)))
        {
            let element = self.schemas.element(place.ty);
            *slot = match may_change_type && !place.pointer.starts_with("/metadata") && self.rng.u8(..5) == 0 {
                true => spoil::misshapen(slot, &mut self.rng),
                false if place.ty.schema["format"] == "byte" && !may_change_type => json!("e30="),
                false => spoil::value(slot, element.unwrap_or(place.ty).name, element.is_some(), &mut self.rng),
            };
        }
        changed
    }

    /// A copy with an odd name, namespace or prefix of a name.
    pub fn rename(&mut self, object: &Value) -> Value {
        let (mut changed, name) = (object.clone(), spoil::value(&json!("web.a"), "", false, &mut self.rng));
        match self.rng.u8(..4) {
            // It has to fit in the URL too.
            0 => changed["metadata"]["namespace"] = json!(["Shop", "a.b", "a-", "shop"])[self.rng.usize(..4)].take(),
            1 => (changed["metadata"]["generateName"], changed["metadata"]["name"]) = (name, json!("")),
            _ => changed["metadata"]["name"] = name,
        }
        changed
    }

    /// Copies that together have every field of the object's kind, with whatever leads to each.
    pub fn with_each_field(&mut self, object: &Value, reached: &mut std::collections::HashSet<String>) -> Vec<Value> {
        let (mut copies, mut next) = (vec![object.clone()], 0);
        while let Some(parent) = copies.get(next).cloned() {
            for place in self.schemas.places(&parent).iter().filter(|place| place.value.is_object()) {
                for (name, ty) in self.schemas.fields(place.ty).filter(|(name, _)| place.value.get(name).is_none()) {
                    let (field, mut copy) = (format!("{}.{name}", place.ty.name), parent.clone());
                    if let Some(members) = copy.pointer_mut(&place.pointer).filter(|_| reached.insert(field.clone())) {
                        members[name] = self.value_for(&field, ty);
                        copies.push(copy);
                    }
                }
            }
            next += 1;
        }
        copies.split_off(1)
    }

    /// Fields that have seldom been tried come first, so that all are reached.
    fn add_field(&mut self, places: &[Place<'_>]) -> Option<(String, Value)> {
        let mut missing = Vec::new();
        for place in places.iter().filter(|place| place.value.is_object()) {
            let absent = self.schemas.fields(place.ty).filter(|(name, _)| place.value.get(name).is_none());
            missing.extend(absent.map(|(name, ty)| (place, name, ty, format!("{}.{name}", place.ty.name))));
        }
        let rare: Vec<_> =
            missing.iter().filter(|it| self.tries.get(&it.3).is_none_or(|tries| *tries < TRIES)).collect();
        let (place, name, ty, field) = self.rng.choice(rare).or_else(|| self.rng.choice(&missing))?;
        *self.tries.entry(field.clone()).or_default() += 1;
        let mut members = place.value.clone();
        members[name] = self.value_for(field, *ty);
        Some((place.pointer.clone(), members))
    }

    fn value_for(&mut self, field: &str, ty: Type<'_>) -> Value {
        let known = self.known.get(field).and_then(|known| self.rng.choice(known)).filter(|_| self.rng.bool());
        known.cloned().unwrap_or_else(|| values::invent(self.schemas, ty, field, &mut self.rng))
    }

    fn vary(&mut self, place: &Place<'_>) -> Value {
        let mut value = place.value.clone();
        match (&mut value, self.schemas.element(place.ty)) {
            (Value::Array(items), _) if items.len() > 1 && self.rng.bool() => items.rotate_left(1),
            (Value::Array(items), Some(ty)) => {
                let item = values::invent(self.schemas, ty, &place.field, &mut self.rng);
                items.insert(self.rng.usize(..=items.len()), item);
            }
            (Value::Object(entries), Some(ty)) => {
                entries
                    .insert(values::key(ty, &mut self.rng).into(), values::invent(self.schemas, ty, "", &mut self.rng));
            }
            _ if place.is_field() => return self.value_for(&place.field, place.ty),
            _ => return values::invent(self.schemas, place.ty, &place.field, &mut self.rng),
        }
        value
    }
}

/// The pointer to the parent of a place, and the parent without it.
fn without(object: &Value, pointer: &str) -> Option<(String, Value)> {
    let (outer, step) = pointer.rsplit_once('/')?;
    let mut parent = object.pointer(outer)?.clone();
    match &mut parent {
        Value::Array(items) => items.remove(step.parse().ok()?),
        other => other.as_object_mut()?.remove(&step.replace("~1", "/").replace("~0", "~"))?,
    };
    Some((outer.into(), parent))
}

fn zero(value: &Value) -> Value {
    match value {
        Value::Null | Value::Bool(_) => json!(false),
        Value::Number(_) => json!(0),
        Value::String(_) => json!(""),
        Value::Array(_) => json!([]),
        Value::Object(_) => json!({}),
    }
}
