//! Reading the custom options of `proto/k8s_types/options.proto`.

use std::collections::BTreeMap;

use protox::prost_reflect::{DynamicMessage, Value};

/// The options that are set on one file, message or field.
#[derive(Clone, Default)]
pub struct Options(BTreeMap<String, Value>);

impl Options {
    pub fn new(options: &DynamicMessage) -> Self {
        let custom = options.extensions().map(|(extension, value)| (extension.name().to_owned(), value.clone()));
        let standard = options.fields().map(|(field, value)| (field.name().to_owned(), value.clone()));
        Self(custom.chain(standard).collect())
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name).and_then(Value::as_bool).unwrap_or(false)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).and_then(Value::as_str)
    }

    pub fn texts(&self, name: &str) -> Vec<&str> {
        self.list(name).iter().filter_map(Value::as_str).collect()
    }

    pub fn messages(&self, name: &str) -> Vec<Self> {
        self.list(name).iter().filter_map(Value::as_message).map(Self::new).collect()
    }

    fn list(&self, name: &str) -> &[Value] {
        self.0.get(name).and_then(Value::as_list).unwrap_or_default()
    }
}
