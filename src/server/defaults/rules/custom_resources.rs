//! CustomResourceDefinitions.

use serde_json::Value;

use crate::messages::apiextensions::v1::*;
use crate::server::defaults::rule::*;

rules! { DEFAULTS:
    CustomResourceDefinitionSpec(it) {
        it.names.singular.defaults_to(it.names.kind.to_lowercase());
        !it.names.kind.is_empty() && it.names.list_kind.defaults_to(format!("{}List", it.names.kind));
        it.conversion.defaults_to(CustomResourceConversion { strategy: "None".into(), ..Default::default() });
    }
    CustomResourceConversion(it) { it.webhook.take_if(|webhook| **webhook == WebhookConversion::default()).is_some(); }
    ServiceReference(it) { it.port.defaults_to(443); }
    JSONSchemaProps(it) {
        any(&mut it.default, respell);
        any(&mut it.example, respell);
        any(&mut it.enum_, respell);
    }
}

/// A server parses these values and writes them anew: keys are sorted, and `1.0` becomes `1`.
fn respell(json: &mut JSON) -> bool {
    let Ok(mut value) = json.decode::<Value>() else { return false };
    value.sort_all_objects();
    fit_numbers(&mut value);
    JSON::from_value(&value).is_ok_and(|respelled| json.becomes(respelled))
}

/// A number is an `i64` or else a float, and the zero has no sign once it has been stored.
fn fit_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(fit_numbers),
        Value::Object(members) => members.values_mut().for_each(fit_numbers),
        Value::Number(number) if !number.is_i64() => *value = number.as_f64().map(|float| float + 0.0).into(),
        _ => {}
    }
}
