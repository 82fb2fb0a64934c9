//! The fields that a server drops, since their feature gates are off.

use k8s_types::server::Schema;

use crate::cursor::At;
use crate::finding::Reason;

pub(crate) fn check<'a>(it: At<'a>, schema: Schema<'a>) {
    it.items().filter(|item| item.value.is_object()).for_each(|item| check(item, schema.item()));
    for (name, value) in
        it.value.as_object().into_iter().flatten().filter(|it| !matches!(&**it.0, "metadata" | "status"))
    {
        match schema.disabled_gate(name) {
            Some(gate) => {
                let message = format!("a server drops this field unless its feature gate {gate} is turned on");
                it.member(name).if_new().fails(it.member(name).is_set(), Reason::FeatureGate, message);
            }
            None if value.is_object() || value.is_array() => {
                schema.field(name).into_iter().for_each(|inner| check(it.member(name), inner))
            }
            None => {}
        }
    }
}
