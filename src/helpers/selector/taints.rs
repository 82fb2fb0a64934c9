//! Tolerations against taints.

use crate::messages::core::v1::{Node, PodSpec, Taint, Toleration};

impl Toleration {
    /// Whether this tolerates the taint. An empty key or effect stands for any.
    ///
    /// `Gt` and `Lt` ask that the taint's value be greater or less than the toleration's, as on a cluster that has
    /// those operators turned on. An unknown operator tolerates nothing.
    ///
    /// ```
    /// use k8s_types::api::core::v1::{Taint, Toleration};
    ///
    /// let taint = k8s_types::new!(Taint { key: "sla".into(), value: "950".into(), effect: "NoSchedule".into() });
    /// let toleration = k8s_types::new!(Toleration { operator: "Gt".into(), value: "900".into() });
    /// assert!(toleration.tolerates(&taint));
    /// ```
    pub fn tolerates(&self, taint: &Taint) -> bool {
        let order = || Some(canonical_integer(&taint.value)?.cmp(&canonical_integer(&self.value)?));
        (self.key.is_empty() || self.key == taint.key)
            && (self.effect.is_empty() || self.effect == taint.effect)
            && match self.operator.as_str() {
                "" | "Equal" => self.value == taint.value,
                "Exists" => true,
                "Gt" => order().is_some_and(|order| order.is_gt()),
                "Lt" => order().is_some_and(|order| order.is_lt()),
                _ => false,
            }
    }
}

/// Unlike selectors, tolerations take no `+` and no leading zeros.
fn canonical_integer(text: &str) -> Option<i64> {
    text.parse().ok().filter(|&number| itoa::Buffer::new().format(number) == text)
}

impl PodSpec {
    /// Whether any toleration tolerates the taint.
    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|toleration| toleration.tolerates(taint))
    }

    /// The Node's taints that no toleration tolerates, of every effect.
    ///
    /// ```
    /// use k8s_types::api::core::v1::{Node, PodSpec, Taint};
    ///
    /// let mut node = Node::default();
    /// node.spec.taints.push(k8s_types::new!(Taint { key: "spot".into(), effect: "PreferNoSchedule".into() }));
    /// let spec = PodSpec::default();
    /// let may_run = spec.untolerated_taints(&node).all(|taint| taint.effect == "PreferNoSchedule");
    /// assert!(may_run && !spec.tolerates(&node.spec.taints[0]));
    /// ```
    pub fn untolerated_taints<'a>(&self, node: &'a Node) -> impl Iterator<Item = &'a Taint> {
        node.spec.taints.iter().filter(|taint| !self.tolerates(taint))
    }
}
