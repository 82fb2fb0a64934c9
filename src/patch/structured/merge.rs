//! Putting a configuration into a value, and taking places out of one.

use serde_json::Value;

use super::field_set::FieldSet;
use super::pairs::Id;
use super::schema::Schema;

/// What the configuration has replaces what the target has, part by part where the schema says so.
pub(crate) fn merge(target: &mut Value, wanted: &Value, schema: Schema<'_>) {
    if !schema.splits(target) {
        return target.clone_from(wanted);
    }
    match (&mut *target, wanted) {
        (_, Value::Null) => {}
        (Value::Object(members), Value::Object(wanted)) => {
            for (name, value) in wanted {
                match members.get_mut(name) {
                    Some(member) => merge(member, value, schema.member(name)),
                    None => _ = members.insert(name.clone(), value.clone()),
                }
            }
        }
        (Value::Array(_), Value::Array(items)) => {
            let partners = Partners::new(target, wanted, schema);
            let Value::Array(live) = target else { return };
            let merged = partners.order().into_iter().map(|(from, at)| {
                let mut item = from.map(|from| live[from].take()).unwrap_or_default();
                at.into_iter().for_each(|at| merge(&mut item, &items[at], schema.item()));
                item
            });
            *live = merged.collect();
        }
        _ => target.clone_from(wanted),
    }
}

/// Which items of a live list and a wanted one are the same item.
struct Partners {
    /// For each live item, the position of the wanted one.
    of_live: Vec<Option<usize>>,
    /// For each wanted item, the positions of the live ones.
    of_wanted: Vec<Vec<usize>>,
}

impl Partners {
    fn new(live: &Value, wanted: &Value, schema: Schema<'_>) -> Self {
        let count = |list: &Value| list.as_array().map_or(0, Vec::len);
        let mut it = Self { of_live: vec![None; count(live)], of_wanted: vec![Vec::new(); count(wanted)] };
        for same in schema.pairs(Some(live), Some(wanted)).chunk_by(|left, right| left.id == right.id) {
            let Some((at, _)) = same[0].new else { continue };
            for (from, _) in same.iter().filter_map(|pair| pair.old) {
                it.of_live[from] = Some(at);
                it.of_wanted[at].push(from);
            }
        }
        it
    }

    /// The merged items, by their positions on each side. The wanted ones keep their order. A live one that is not
    /// wanted comes as soon as the shared item before it has come or has been moved away.
    fn order(&self) -> Vec<(Option<usize>, Option<usize>)> {
        let (mut order, mut live) = (Vec::new(), self.of_live.iter().copied().enumerate().peekable());
        let mut shared = (0..self.of_wanted.len()).filter(|at| !self.of_wanted[*at].is_empty()).peekable();
        for (at, partners) in self.of_wanted.iter().enumerate() {
            let next_shared = shared.peek().copied();
            let is_passed =
                |partner: Option<usize>| partner.is_none() || next_shared.is_some_and(|it| partner != Some(it));
            while let Some((from, partner)) = live.next_if(|(_, partner)| is_passed(*partner)) {
                order.extend(partner.is_none().then_some((Some(from), None)));
            }
            live.next_if(|(_, partner)| partner.is_some_and(|it| it <= at));
            shared.next_if_eq(&at);
            // A wanted item replaces all the live ones that share its id.
            order.push((partners.first().copied().filter(|_| partners.len() == 1), Some(at)));
        }
        order.extend(live.filter(|(_, partner)| partner.is_none()).map(|(from, _)| (Some(from), None)));
        order
    }
}

/// Takes the members of a set out of a value. A container that is left empty becomes `null`.
pub(crate) fn remove(value: &mut Value, set: &FieldSet, schema: Schema<'_>) {
    let stays = |id: Id<'_>, part: &mut Value| match set.get(&id) {
        Some(inner) if inner.is_member => false,
        Some(inner) => {
            remove(part, inner, schema.part(&id));
            true
        }
        None => true,
    };
    if set.is_leaf() || !(value.is_object() || value.is_array()) {
        return;
    }
    let splits = schema.splits(value);
    match value {
        Value::Object(members) if splits => members.retain(|name, member| stays(Id::field(name), member)),
        Value::Array(items) if splits => items.retain_mut(|item| stays(schema.id_of(item), item)),
        _ => {}
    }
    if !schema.splits(value) {
        *value = Value::Null;
    }
}
