//! Metadata and selectors.

use crate::messages::meta::v1::{LabelSelector, ObjectMeta};
use crate::values::{Map, Str};

impl ObjectMeta {
    /// Metadata with only a name.
    ///
    /// ```
    /// use k8s_types::api::meta::v1::ObjectMeta;
    ///
    /// let metadata = ObjectMeta::named("web").in_namespace("shop").with_labels([("app", "web")]);
    /// assert_eq!(k8s_types::json::to_string(&metadata)?, r#"{"name":"web","namespace":"shop","labels":{"app":"web"}}"#);
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn named(name: impl Into<Str>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets the namespace.
    #[must_use]
    pub fn in_namespace(self, namespace: impl Into<Str>) -> Self {
        Self { namespace: namespace.into(), ..self }
    }

    /// Adds labels: an array of pairs, or a map or a reference to one.
    #[must_use]
    pub fn with_labels(mut self, labels: impl IntoIterator<Item = (impl Into<Str>, impl Into<Str>)>) -> Self {
        self.labels.extend(labels);
        self
    }

    /// Adds annotations, in the same way.
    #[must_use]
    pub fn with_annotations(mut self, annotations: impl IntoIterator<Item = (impl Into<Str>, impl Into<Str>)>) -> Self {
        self.annotations.extend(annotations);
        self
    }
}

impl LabelSelector {
    /// Selects what has all of these labels.
    ///
    /// ```
    /// let selector = k8s_types::api::meta::v1::LabelSelector::matching([("app", "web")]);
    /// assert_eq!(selector.matches(&[("app", "web"), ("tier", "front")].into()), Ok(true));
    /// ```
    pub fn matching(labels: impl IntoIterator<Item = (impl Into<Str>, impl Into<Str>)>) -> Self {
        Self { match_labels: Map::from_iter(labels), ..Self::default() }
    }
}
