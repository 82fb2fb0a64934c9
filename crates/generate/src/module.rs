//! The module of one version of a group.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::built_in::{CONDITION, Catalog};
use crate::definition::Definition;
use crate::names::{self, Taken};
use crate::shapes::{Part, Shapes, Type};
use crate::{Error, docs, text};

/// What the versions of a group share. The paths are from a version's module.
pub(crate) struct Group<'a> {
    shapes: Shapes<'a>,
    defined: HashMap<usize, String>,
    /// By kind, the struct that has the text of the definition.
    carriers: HashMap<String, String>,
}

/// The names in one module.
#[derive(Clone)]
struct Scope {
    taken: Taken,
    /// The first name of each part.
    names: HashMap<usize, String>,
    /// Every name of a part, in order.
    all: Vec<(String, usize)>,
}

impl<'a> Group<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        Self { shapes: Shapes::new(catalog), defined: HashMap::new(), carriers: HashMap::new() }
    }

    pub(crate) fn features(&self) -> impl Iterator<Item = String> {
        let groups = self.shapes.reused.iter().filter_map(|path| path.split("::").nth(1));
        groups.filter(|group| *group != "meta").map(String::from)
    }

    pub(crate) fn module(&mut self, definitions: &[Definition<'_>], version: &str) -> Result<String, Error> {
        let mut scope = Scope { taken: Taken::for_types(), names: HashMap::new(), all: Vec::new() };
        let mut kinds = Vec::new();
        for definition in definitions {
            let Some((at, served)) = definition.served().find(|(_, it)| it["name"] == version) else { continue };
            let place = |path: String| format!("/spec/versions/{at}/schema/openAPIV3Schema{path}");
            let root = self.shapes.root(&served["schema"]["openAPIV3Schema"]);
            let name = names::kind(definition.kind);
            let name = scope.taken.take(&[name.clone(), format!("{name}Kind")]);
            kinds.push((definition, name, root.map_err(|(path, why)| definition.refuse(&place(path), why))?));
        }
        let lists = Vec::from_iter(kinds.iter().map(|(_, name, _)| scope.taken.take(&[format!("{name}List")])));
        let roots = kinds.iter().map(|(_, name, root)| (name.as_str(), root));
        // A name that two parts want goes to neither, so that a new kind never gives an old name another meaning.
        for contested in scope.clone().name_parts(&self.shapes.parts, roots.clone()) {
            scope.taken.take(&[contested]);
        }
        scope.name_parts(&self.shapes.parts, roots);

        let (here, mut code) = (format!("super::{}::", names::module(version)), "\nuse k8s_types::*;\n".to_owned());
        for ((definition, name, root), list) in kinds.iter().zip(lists) {
            code += &scope.structure(name, ": Kind", root);
            code += &self.kind(definition, [version, name, &list], root, &scope);
            self.carriers.entry(definition.kind.into()).or_insert_with(|| format!("{here}{name}"));
        }
        for (name, position) in &scope.all {
            let part = &self.shapes.parts[*position];
            match self.defined.get(position).map(|path| path.strip_prefix(&here).unwrap_or(path)) {
                Some(path) => {
                    code += &invocation(&format!("    /// The same as [`{path}`].\n    pub type {name} = {path};\n"))
                }
                None => {
                    code += &(scope.structure(name, "", part) + &condition(name, part));
                    self.defined.insert(*position, format!("{here}{name}"));
                }
            }
        }
        Ok(code)
    }

    fn kind(
        &self,
        definition: &Definition<'_>,
        [version, name, list]: [&str; 3],
        root: &Part,
        scope: &Scope,
    ) -> String {
        let (Definition { group, kind, spec, .. }, mut code) = (definition, "\ncustom_kind! {\n".to_owned());
        let list_kind = spec["names"]["listKind"].as_str().map_or(format!("{kind}List"), String::from);
        code += &format!("    {name} = {kind:?} in {group:?} / {version:?},\n    list: {list} = {list_kind:?},\n");
        code += &format!("    plural: {:?},\n", text(&spec["names"]["plural"]));
        code += if spec["scope"] == "Cluster" { "    scope: ClusterScope,\n" } else { "    scope: NamespaceScope,\n" };
        if let Some(Type::Part(status)) = root.field("status")
            && let Some(Type::Holder("Vec", item)) = self.shapes.parts[*status].field("conditions")
            && (item.is(CONDITION) || matches!(**item, Type::Part(at) if self.shapes.parts[at].is_condition()))
        {
            let has_generation = self.shapes.parts[*status].field("observedGeneration").is_some_and(is_generation);
            let generation = if has_generation { ", generation: observed_generation" } else { "" };
            code += &format!("    conditions: {}{generation};\n", scope.spell(item));
        }
        let json = match self.carriers.get(*kind) {
            Some(path) => format!("<{path} as k8s_types::Kind>::DEFINITION"),
            None => literal(&definition.without_descriptions()),
        };
        code + &format!("    definition: {json},\n}}\n")
    }
}

impl Scope {
    /// The parts that are nearest to a kind get the shortest names. Gives those that were already taken.
    fn name_parts<'p>(
        &mut self,
        parts: &'p [Part],
        kinds: impl Iterator<Item = (&'p str, &'p Part)>,
    ) -> BTreeSet<String> {
        let mut contested = BTreeSet::new();
        let mut waiting = VecDeque::from_iter(kinds.map(|(name, root)| (name.to_owned(), true, root)));
        while let Some((outer, is_kind, part)) = waiting.pop_front() {
            for (field, _) in &part.fields {
                let (mut type_, mut word) = (&field.type_, names::structure(&field.json_name));
                while let Type::Holder(holder, inner) = type_ {
                    word = if matches!(*holder, "Vec" | "Map") { names::singular(&word) } else { word };
                    type_ = inner;
                }
                let Type::Part(position) = *type_ else { continue };
                let (is_new, is_vague) =
                    (!self.names.contains_key(&position), matches!(&*word, "Spec" | "Status" | "Metadata"));
                if is_new || is_kind && is_vague {
                    let long = format!("{}{word}", outer.strip_suffix("Spec").filter(|_| !is_vague).unwrap_or(&outer));
                    let name = self.taken.take(&[word.clone(), long][usize::from(is_vague)..]);
                    contested.extend((!is_vague && name != word).then_some(word));
                    waiting.extend(is_new.then(|| (name.clone(), false, &parts[position])));
                    self.names.entry(position).or_insert_with(|| name.clone());
                    self.all.push((name, position));
                }
            }
        }
        contested
    }

    fn spell(&self, type_: &Type) -> String {
        match type_ {
            Type::Named(name) => name.clone(),
            Type::Part(position) => self.names[position].clone(),
            Type::Holder(holder, inner) => format!("{holder}<{}>", self.spell(inner)),
        }
    }

    fn structure(&self, name: &str, marker: &str, part: &Part) -> String {
        let (mut code, mut taken) = (docs::comment(&part.description, "    "), Taken::default());
        code += &format!("    pub struct {name}{marker} {{\n");
        // The helpers go by these names, so no other field may get one first.
        let known = ["metadata", "status", "conditions", "type", "message", "reason", "observedGeneration"];
        let known =
            known.into_iter().chain(CONDITION_TIMES.map(|(_, name)| name)).filter(|name| part.field(name).is_some());
        let known: HashMap<&str, String> = known.map(|name| (name, taken.take(&[names::field(name)]))).collect();
        for (field, description) in &part.fields {
            let name =
                known.get(&*field.json_name).cloned().unwrap_or_else(|| taken.take(&[names::field(&field.json_name)]));
            let rule = field.rule.map_or(String::new(), |rule| format!(" {rule}"));
            code += &docs::comment(description, "        ");
            code += &format!("        pub {name}: {} = {:?}{rule},\n", self.spell(&field.type_), field.json_name);
        }
        invocation(&(code + "    }\n"))
    }
}

const CONDITION_TIMES: [(&str, &str); 3] =
    [("transition", "lastTransitionTime"), ("update", "lastUpdateTime"), ("probe", "lastProbeTime")];

fn invocation(body: &str) -> String {
    format!("\ncustom_structs! {{\n{body}}}\n")
}

fn is_generation(type_: &Type) -> bool {
    type_.is("i64") || matches!(type_, Type::Holder("Option", inner) if inner.is("i64"))
}

/// The impls that make a struct a condition, if it has the fields of one.
fn condition(name: &str, part: &Part) -> String {
    let role = |role: &str, json_name: &str, fits: fn(&Type) -> bool| {
        format!(
            " {role}({})",
            if part.field(json_name).is_some_and(fits) { names::field(json_name) } else { String::new() }
        )
    };
    let mut roles =
        role("reason", "reason", |it| it.is("Str")) + &role("generation", "observedGeneration", is_generation);
    roles.extend(CONDITION_TIMES.map(|(name, json_name)| role(name, json_name, |it| it.is("Time"))));
    if part.is_condition() { format!("\ncustom_condition! {{\n    {name}:{roles}\n}}\n") } else { String::new() }
}

/// Raw if that is safe, since JSON is full of quotes.
fn literal(json: &str) -> String {
    if json.is_ascii() && !json.contains("\"##") { format!("r##\"{json}\"##") } else { format!("{json:?}") }
}
