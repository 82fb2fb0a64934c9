//! Whether a server-side apply would change a live object, with no request.
//!
//! [`ApplyConfiguration::drift`] gives the [`Verdict`]. [The manual](crate::defaults#drift) has the rules and limits.

mod change;
mod compare;
mod merge;
mod pairs;
mod place;
mod stored;

pub use self::change::{Action, Change};
use self::merge::Merge;
use self::place::Place;
use crate::objects::{Error, json};
use crate::patch::{apply::ApplyConfiguration, layout::Layout, managed_fields};
use crate::schema::{DecodeOptions, TypeName};
use crate::syntax::{Location, Node, Tree};

/// What an apply would do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// It would change no value and no owner.
    InSync,
    /// It would make these changes, of which there is at least one. They are sorted by path.
    Drift(Vec<Change>),
    /// Only the server can tell.
    Unknown(Reason),
}

/// Why a verdict is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// There was nothing to compare with.
    #[error("there is no live object")]
    NoLiveObject,
    /// The values match, but an apply may still claim or remove fields.
    #[error("the live object has no managedFields")]
    NoManagedFields,
    /// The live object, or the manager's last apply, is in another version, whose fields cannot be converted here.
    #[error("the live object or the manager's last apply has another apiVersion")]
    OtherVersion,
    /// The two are not the same object.
    #[error("the live object has another kind, namespace or name")]
    OtherObject,
}

impl Verdict {
    /// Whether the apply can be skipped.
    pub fn is_in_sync(&self) -> bool {
        *self == Self::InSync
    }

    /// The changes; none unless it is drift.
    pub fn changes(&self) -> &[Change] {
        match self {
            Self::Drift(changes) => changes,
            _ => &[],
        }
    }
}

impl ApplyConfiguration {
    /// What applying this as `manager` would do to `live`, which may be of any type, a custom resource too.
    ///
    /// ```
    /// use k8s_types::api::core::v1::ConfigMap;
    /// use k8s_types::json;
    /// use k8s_types::patch::apply::ApplyConfiguration;
    ///
    /// let live: ConfigMap = json::from_str(
    ///     r#"{"data": {"mode": "fast", "size": "3"},
    ///         "metadata": {"name": "app", "managedFields": [
    ///           {"manager": "us", "operation": "Apply", "apiVersion": "v1", "fieldsV1": {"f:data": {"f:mode": {}}}},
    ///           {"manager": "them", "operation": "Update", "fieldsV1": {"f:data": {"f:size": {}}}}]}}"#,
    /// )?;
    /// let mut wanted: ConfigMap = json::from_str(r#"{"metadata": {"name": "app"}, "data": {"mode": "fast"}}"#)?;
    /// assert!(ApplyConfiguration::new(&wanted)?.drift(&live, "us")?.is_in_sync());
    ///
    /// wanted.data.insert("size", "4".into());
    /// let verdict = ApplyConfiguration::new(&wanted)?.drift(&live, "us")?;
    /// assert_eq!(verdict.changes()[0].to_string(), r#"change data.size: "3" -> "4" (conflicts with "them")"#);
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `live` cannot be encoded or has malformed managedFields, or a value does not fit its field.
    pub fn drift<T: serde::Serialize + ?Sized>(&self, live: &T, manager: &str) -> Result<Verdict, Error> {
        verdict(self, &json::to_vec(live)?, Some(manager), stored::forms)
    }

    /// The values that applying this would add or change, whoever does it. An empty list does not mean that the apply
    /// can be skipped: it may still remove what the manager applied before.
    ///
    /// # Errors
    /// As for [`Self::drift`], and [`Error::WrongKind`] if `live` has another kind or apiVersion.
    pub fn changed_values<T: serde::Serialize + ?Sized>(&self, live: &T) -> Result<Vec<Change>, Error> {
        let verdict = verdict(self, &json::to_vec(live)?, None, stored::forms)?;
        Ok(if let Verdict::Drift(changes) = verdict { changes } else { Vec::new() })
    }
}

/// `stored_forms` reaches the code of every kind. As an argument, it is compiled only into programs that ask for drift.
fn verdict(
    configuration: &ApplyConfiguration,
    live: &[u8],
    manager: Option<&str>,
    stored_forms: fn(&[u8], &[u8]) -> stored::Forms,
) -> Result<Verdict, Error> {
    let wanted = json::to_vec(configuration)?;
    let (wanted_tree, live_tree) = (tree(&wanted)?, tree(live)?);
    let (wanted, live) = (wanted_tree.root(), live_tree.root());
    let (api_version, kind) = (text(wanted, "apiVersion"), text(wanted, "kind"));
    let found = (text(live, "apiVersion"), text(live, "kind"));
    match manager {
        None if (&found.0, &found.1) != (&api_version, &kind) => {
            let (expected, found) = (TypeName::new(&api_version, &kind), TypeName::new(&found.0, &found.1));
            return Err(Error::WrongKind { expected, found, location: Location::default() });
        }
        Some(_) if found.1 != kind || is_renamed(wanted, live) => return Ok(Verdict::Unknown(Reason::OtherObject)),
        Some(_) if found.0 != api_version => return Ok(Verdict::Unknown(Reason::OtherVersion)),
        _ => {}
    }

    let entries = live.first("metadata").and_then(|metadata| metadata.first("managedFields"));
    let (managers, sets) = managed_fields::read_entries(entries.unwrap_or(Node::of(b"null")))?;
    let subresource = if configuration.is_status() { "status" } else { "" };
    let ours = managers.iter().position(|it| manager.is_some_and(|name| it.is_apply_of(name, subresource)));
    let layout = Layout::of_kind(&api_version, &kind);
    let root = Place::root(layout, &managers, &sets, ours);

    let (merged, ownership) = Merge::run(&root, wanted, live, manager.is_some() && !managers.is_empty());
    let stored = match layout {
        _ if merged == live.text => None,
        Layout::CustomResource => Some((live.text.to_vec(), merged)),
        _ => stored_forms(live.text, &merged)?,
    };
    let is_secret = api_version == "v1" && kind == "Secret";
    let values = match &stored {
        Some((before, after)) => compare::changes(&root, tree(before)?.root(), tree(after)?.root(), is_secret),
        None => Vec::new(),
    };
    let changes = change::combine(values, ownership);
    let is_other_version = ours.is_some_and(|at| managers[at].api_version != *api_version);
    Ok(match () {
        () if is_other_version && changes.iter().all(Change::is_ownership_only) => {
            Verdict::Unknown(Reason::OtherVersion)
        }
        () if !changes.is_empty() => Verdict::Drift(changes),
        () if managers.is_empty() => Verdict::Unknown(Reason::NoManagedFields),
        () => Verdict::InSync,
    })
}

/// The text is not the caller's, so a position in it would mean nothing.
fn tree(text: &[u8]) -> Result<Tree<'_>, Error> {
    Tree::of_checked(text, DecodeOptions::new().max_depth).map_err(|fault| Error::from(fault).without_position())
}

fn text<'a>(object: Node<'a>, key: &str) -> std::borrow::Cow<'a, str> {
    object.first(key).and_then(Node::as_string).unwrap_or_default()
}

/// A configuration may leave its name and namespace to the URL.
fn is_renamed(wanted: Node<'_>, live: Node<'_>) -> bool {
    let Some((wanted, live)) = wanted.first("metadata").zip(live.first("metadata")) else { return false };
    let names = ["name", "namespace"].map(|key| (text(wanted, key), text(live, key)));
    names.iter().any(|(wanted, live)| !wanted.is_empty() && !live.is_empty() && wanted != live)
}
