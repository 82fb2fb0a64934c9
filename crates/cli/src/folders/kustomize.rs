//! What kustomizations say of the files that they name.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use k8s_types::yaml::Documents;
use serde_json::{Map, Value, json};

use super::Role;
use crate::objects::fits_as_tree;

pub const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// No kustomization or plugin's settings come near it.
const LARGEST_FILE: u64 = 1 << 20;

/// By the real paths of their folders.
#[derive(Default)]
pub struct Kustomizations(BTreeMap<PathBuf, Value>);

/// Each by its real path.
#[derive(Default)]
pub struct Uses {
    patches: HashSet<PathBuf>,
    /// The inputs of generators and transformers.
    data: HashSet<PathBuf>,
    /// For a file or a folder, the folders that have it as a resource.
    users: BTreeMap<PathBuf, Vec<PathBuf>>,
    additions: BTreeMap<PathBuf, Additions>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Additions {
    namespace: Option<String>,
    /// What goes before and after a name.
    affixes: Option<[String; 2]>,
    template_labels: Map<String, Value>,
    /// They go into templates too.
    selector_labels: Map<String, Value>,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn values(text: &[u8]) -> Vec<Value> {
    let documents = Documents::new(text).map_while(Result::ok).take_while(|it| it.as_json().len() <= 8 * text.len());
    documents.filter(fits_as_tree).filter_map(|document| document.decode().ok()).collect()
}

/// One that cannot be read names no file, and those then get errors of their own.
fn read(path: &Path) -> Vec<Value> {
    let is_usable = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE);
    is_usable.then(|| std::fs::read(path).ok()).flatten().map(|text| values(&text)).unwrap_or_default()
}

fn kustomization_in(folder: &Path) -> Option<Value> {
    KUSTOMIZATIONS.iter().find_map(|name| read(&folder.join(name)).pop())
}

fn resolve<'a>(folder: &Path, names: impl IntoIterator<Item = &'a Value>) -> Vec<PathBuf> {
    // A generator's file may be given as `key=path`.
    let names = names.into_iter().filter_map(Value::as_str).map(|name| name.split_once('=').map_or(name, |it| it.1));
    names.filter_map(|name| folder.join(name).canonicalize().ok()).collect()
}

impl Kustomizations {
    pub fn read(&mut self, folder: &Path) {
        if let Some((kustomization, real)) =
            kustomization_in(folder).and_then(|it| Some((it, folder.canonicalize().ok()?)))
        {
            self.0.insert(real, kustomization);
        }
    }

    pub fn into_uses(self) -> Uses {
        let mut uses = Uses::default();
        self.0.iter().for_each(|(folder, kustomization)| uses.add(folder, kustomization));
        uses
    }
}

impl Uses {
    pub fn is_empty(&self) -> bool {
        self.additions.is_empty()
    }

    fn add(&mut self, folder: &Path, it: &Value) {
        let all = |keys: &'static str| keys.split(' ').flat_map(|key| items(&it[key]));
        for resource in resolve(folder, all("resources bases components")) {
            self.users.entry(resource).or_default().push(folder.into());
        }
        let patches = all("patches patchesStrategicMerge patchesJson6902");
        self.patches.extend(resolve(folder, patches.flat_map(|patch| [patch, &patch["path"]])));
        self.data.extend(resolve(folder, all("configurations").chain([&it["openapi"]["path"]])));
        all("configMapGenerator secretGenerator replacements helmCharts").for_each(|it| self.add_data(folder, it));

        let mut additions = Additions::default();
        additions.add_names([&it["namespace"], &it["namePrefix"], &it["nameSuffix"]]);
        additions.add_labels(&it["commonLabels"], true);
        for labels in all("labels").filter(|it| it["includeSelectors"] == true || it["includeTemplates"] == true) {
            additions.add_labels(&labels["pairs"], labels["includeSelectors"] == true);
        }
        for plugin in all("generators transformers validators") {
            self.add_plugins(folder, plugin, &mut additions);
        }
        self.additions.insert(folder.into(), additions);
    }

    fn add_data(&mut self, folder: &Path, settings: &Value) {
        let lists = ["files", "envs", "additionalValuesFiles", "replacements"].map(|key| items(&settings[key]));
        let names = ["path", "env", "valuesFile", "targetFilePath"].map(|key| &settings[key]);
        let listed = lists.into_iter().flatten().flat_map(|entry| [entry, &entry["path"]]);
        self.data.extend(resolve(folder, listed.chain(names)));
    }

    /// An entry is a file of settings, a folder with a kustomization of such files, or the settings themselves.
    fn add_plugins(&mut self, folder: &Path, entry: &Value, additions: &mut Additions) {
        let mut plugins = values(entry.as_str().filter(|text| text.contains('\n')).unwrap_or_default().as_bytes());
        let mut folders = vec![folder.to_owned()];
        for path in resolve(folder, [entry]) {
            let inner = kustomization_in(&path).map(|it| resolve(&path, items(&it["resources"])));
            folders.extend(inner.is_some().then(|| path.clone()));
            for file in inner.unwrap_or(vec![path]) {
                plugins.extend(read(&file));
                self.data.insert(file);
            }
        }
        for plugin in &plugins {
            match plugin["kind"].as_str().unwrap_or_default() {
                "LabelTransformer" => additions.add_labels(&plugin["labels"], true),
                "NamespaceTransformer" => {
                    additions.add_names([&plugin["metadata"]["namespace"], &Value::Null, &Value::Null])
                }
                kind if kind.starts_with("Patch") => {
                    let names = || items(&plugin["paths"]).iter().chain([&plugin["path"]]);
                    self.patches.extend(folders.iter().flat_map(|folder| resolve(folder, names())));
                }
                _ => {
                    additions.add_names([&Value::Null, &plugin["prefix"], &plugin["suffix"]]);
                    folders.iter().for_each(|folder| self.add_data(folder, plugin));
                }
            }
        }
    }

    pub fn of(&self, file: &Path, role: Role) -> (Role, Additions) {
        let role = match role {
            Role::Named | Role::Found if self.patches.contains(file) => Role::Patch,
            Role::Found if self.data.contains(file) && !self.users.contains_key(file) => Role::Skipped,
            _ => role,
        };
        let (mut additions, mut seen, mut open) = (Additions::default(), HashSet::new(), vec![file]);
        while let Some(part) = open.pop() {
            for user in self.users.get(part).into_iter().flatten().filter(|user| seen.insert(*user)) {
                additions.include(&self.additions[user]);
                open.push(user);
            }
        }
        (role, additions)
    }
}

impl Additions {
    fn add_names(&mut self, [namespace, prefix, suffix]: [&Value; 3]) {
        self.namespace = namespace.as_str().map(String::from).or(self.namespace.take());
        if prefix.is_string() || suffix.is_string() {
            self.affixes = Some([prefix, suffix].map(|it| it.as_str().unwrap_or_default().into()));
        }
    }

    fn add_labels(&mut self, labels: &Value, is_selected: bool) {
        let labels = labels.as_object().cloned().unwrap_or_default();
        if is_selected {
            self.selector_labels.extend(labels.clone());
        }
        self.template_labels.extend(labels);
    }

    /// Several overlays may share a base, so of their names only the nearest counts.
    fn include(&mut self, outer: &Self) {
        self.namespace = self.namespace.take().or(outer.namespace.clone());
        self.affixes = self.affixes.take().or(outer.affixes.clone());
        self.template_labels.extend(outer.template_labels.clone());
        self.selector_labels.extend(outer.selector_labels.clone());
    }

    /// Adds as much as bears on whether the object is valid.
    pub fn complete(&self, object: &mut Value) {
        let kind = object["kind"].as_str().unwrap_or_default().to_owned();
        if let (Some([prefix, suffix]), Some(Value::String(name))) =
            (&self.affixes, object.pointer_mut("/metadata/name"))
            && !["APIService", "CustomResourceDefinition", "Namespace"].contains(&&*kind)
        {
            *name = format!("{prefix}{name}{suffix}");
        }
        if let Some(namespace) = &self.namespace {
            let field = if kind == "Namespace" { "name" } else { "namespace" };
            extend(object, "metadata", &Map::from_iter([(field.into(), json!(namespace))]));
            let in_namespace = Map::from_iter([("namespace".into(), json!(namespace))]);
            for subject in items_mut(object, "subjects").filter(|it| it["kind"] == "ServiceAccount") {
                extend(subject, "", &in_namespace);
            }
            let services = items_mut(object, "webhooks").filter_map(|it| it.pointer_mut("/clientConfig/service"));
            services.for_each(|service| extend(service, "", &in_namespace));
        }
        let selector = match &*kind {
            "Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet" => "spec.selector.matchLabels",
            "ReplicationController" => "spec.selector",
            _ => return,
        };
        extend(object, selector, &self.selector_labels);
        extend(object, "spec.template.metadata.labels", &self.template_labels);
    }
}

fn items_mut<'a>(object: &'a mut Value, field: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(field).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Adds entries to the object at a path of fields, which it makes unless something else is in the way.
fn extend(mut value: &mut Value, path: &str, entries: &Map<String, Value>) {
    if entries.is_empty() {
        return;
    }
    for field in path.split('.').filter(|field| !field.is_empty()) {
        if !value.is_object() && !value.is_null() {
            return;
        }
        value = &mut value[field];
    }
    match value {
        Value::Null => *value = entries.clone().into(),
        Value::Object(members) => members.extend(entries.clone()),
        _ => {}
    }
}
