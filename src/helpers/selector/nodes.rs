//! Node selectors and node affinity, against a Node.

use super::{Operator, Requirement, RequirementError, SelectorError};
use crate::helpers::metadata::MetadataExt;
use crate::messages::core::v1::{Node, NodeAffinity, NodeSelector, NodeSelectorRequirement, NodeSelectorTerm, PodSpec};

impl NodeSelectorTerm {
    /// Whether the Node meets every expression and field. An empty term matches no Node.
    ///
    /// Fails if any part of the term is not valid, whatever the Node.
    ///
    /// ```
    /// use k8s_types::api::core::v1::{Node, NodeSelectorTerm};
    /// use k8s_types::{json, prelude::*};
    ///
    /// let text = r#"{"matchExpressions":[{"key":"gpus","operator":"Gt","values":["2"]}]}"#;
    /// let term: NodeSelectorTerm = json::from_str(text)?;
    /// let mut node = Node::default();
    /// node.set_label("gpus", "4");
    /// assert!(term.matches(&node)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn matches(&self, node: &Node) -> Result<bool, SelectorError> {
        self.matches_at(node, &String::new)
    }

    /// `place` gives the start of an error's path.
    fn matches_at(&self, node: &Node, place: &dyn Fn() -> String) -> Result<bool, SelectorError> {
        type Test = fn(&NodeSelectorRequirement, &Node) -> Result<bool, RequirementError>;
        let lists: [(_, _, Test); 2] = [
            ("matchExpressions", &self.match_expressions, label_matches),
            ("matchFields", &self.match_fields, field_matches),
        ];
        let mut matches = !self.match_expressions.is_empty() || !self.match_fields.is_empty();
        for (name, requirements, test) in lists {
            for (at, requirement) in requirements.iter().enumerate() {
                matches &= test(requirement, node)
                    .map_err(|problem| SelectorError::InField { path: format!("{}{name}[{at}]", place()), problem })?;
            }
        }
        Ok(matches)
    }
}

fn label_matches(expression: &NodeSelectorRequirement, node: &Node) -> Result<bool, RequirementError> {
    let operator = match expression.operator.as_str() {
        "Gt" => Operator::GreaterThan,
        "Lt" => Operator::LessThan,
        name => Operator::from_set_name(name).ok_or_else(|| RequirementError::Operator {
            operator: name.into(),
            allowed: "In, NotIn, Exists, DoesNotExist, Gt and Lt",
        })?,
    };
    let requirement = Requirement::checked(expression.key.clone(), operator, expression.values.clone())?;
    Ok(requirement.matches_value(node.label(&expression.key)))
}

fn field_matches(field: &NodeSelectorRequirement, node: &Node) -> Result<bool, RequirementError> {
    let wants_equal = match field.operator.as_str() {
        "In" => true,
        "NotIn" => false,
        name => return Err(RequirementError::Operator { operator: name.into(), allowed: "In and NotIn" }),
    };
    let [value] = field.values.as_slice() else {
        return Err(RequirementError::ValueCount { expected: "one value", found: field.values.len() });
    };
    // The name is the only field that the scheduler offers, and it tests none on a Node that has no name.
    let actual = if field.key == "metadata.name" { node.name() } else { "" };
    Ok(node.name().is_empty() || (value == actual) == wants_equal)
}

impl NodeSelector {
    /// Whether any term matches the Node. As in the scheduler, an invalid term is an error only if no other matches.
    ///
    /// ```
    /// use k8s_types::api::core::v1::{Node, NodeSelector};
    ///
    /// let no_terms = NodeSelector::default();
    /// assert_eq!(no_terms.validate(), Ok(()));
    /// assert_eq!(no_terms.matches(&Node::default()), Ok(false));
    /// ```
    pub fn matches(&self, node: &Node) -> Result<bool, SelectorError> {
        let mut first_error = None;
        for outcome in self.outcomes(node) {
            match outcome {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(false), Err)
    }

    /// Checks every term.
    pub fn validate(&self) -> Result<(), SelectorError> {
        self.outcomes(&Node::default()).try_for_each(|outcome| outcome.map(drop))
    }

    fn outcomes(&self, node: &Node) -> impl Iterator<Item = Result<bool, SelectorError>> {
        let terms = self.node_selector_terms.iter().enumerate();
        terms.map(|(at, term)| term.matches_at(node, &|| format!("nodeSelectorTerms[{at}].")))
    }
}

impl NodeAffinity {
    /// The sum of the weights of the preferred terms that match the Node.
    ///
    /// ```
    /// use k8s_types::api::core::v1::{Node, NodeAffinity};
    ///
    /// assert_eq!(NodeAffinity::default().preference_score(&Node::default()), Ok(0));
    /// ```
    pub fn preference_score(&self, node: &Node) -> Result<i64, SelectorError> {
        let terms = self.preferred_during_scheduling_ignored_during_execution.iter().enumerate();
        let scores = terms.filter(|(_, term)| term.weight != 0).map(|(at, term)| {
            let place = || format!("preferredDuringSchedulingIgnoredDuringExecution[{at}].preference.");
            Ok(if term.preference.matches_at(node, &place)? { term.weight.into() } else { 0_i64 })
        });
        scores.sum()
    }
}

impl PodSpec {
    /// Whether the Node meets both `nodeSelector` and the required node affinity. Taints are a separate test.
    ///
    /// ```
    /// use k8s_types::api::core::v1::{Node, PodSpec};
    ///
    /// let spec = k8s_types::new!(PodSpec { node_selector: [("disk", "ssd")].into() });
    /// assert_eq!(spec.matches_node(&Node::default()), Ok(false));
    /// ```
    pub fn matches_node(&self, node: &Node) -> Result<bool, SelectorError> {
        if self.node_selector.iter().any(|(key, value)| node.label(key) != Some(value)) {
            return Ok(false);
        }
        let affinity = self.affinity.as_ref().and_then(|affinity| affinity.node_affinity.as_ref());
        let required =
            affinity.and_then(|affinity| affinity.required_during_scheduling_ignored_during_execution.as_ref());
        required.map_or(Ok(true), |selector| selector.matches(node))
    }
}
