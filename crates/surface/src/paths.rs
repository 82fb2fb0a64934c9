//! The paths by which a user can name each item, wherever it is defined.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, Span, Visibility};

use crate::features::{Features, Needs};
use crate::listing::Listing;

/// An item that users can name.
pub struct Public {
    /// The path that the listing already calls it by, or else its shortest.
    pub name: String,
    /// What the least demanding path needs.
    pub needs: Needs,
    pub paths: BTreeMap<String, Needs>,
}

/// One crate as its users see it.
pub struct Api<'a> {
    pub krate: &'a Crate,
    pub features: &'a Features,
    /// Items of other crates that this one re-exports are here too.
    pub public: HashMap<Id, Public>,
    /// The public names of the items of our other crates, by where they are defined.
    pub dependencies: &'a HashMap<Vec<String>, String>,
    modules: Vec<Module<'a>>,
}

struct Module<'a> {
    span: &'a Span,
    is_inline: bool,
    needs: Needs,
}

pub fn is_hidden(item: &Item) -> bool {
    item.attrs.iter().any(|attribute| matches!(attribute, Attribute::Other(text) if text == "#[doc(hidden)]"))
}

fn is_public(item: &Item) -> bool {
    item.visibility == Visibility::Public && !is_hidden(item)
}

impl<'a> Api<'a> {
    pub fn new(
        krate: &'a Crate,
        features: &'a Features,
        listed: &Listing,
        dependencies: &'a HashMap<Vec<String>, String>,
    ) -> Result<Self> {
        let mut api = Self { krate, features, public: HashMap::new(), dependencies, modules: Vec::new() };
        api.add_modules(&krate.index[&krate.root], None, &Needs::nothing())?;
        api.add_paths(krate.root, "", &Needs::nothing(), &mut Vec::new())?;
        for public in api.public.values_mut() {
            let rank = |path: &&String| (!listed.is_main_path(path), path.ends_with("::_"), path.matches("::").count());
            public.name = public.paths.keys().min_by_key(rank).cloned().unwrap_or_default();
        }
        Ok(api)
    }

    pub fn items(&self, ids: &'a [Id]) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        let krate = self.krate;
        ids.iter().filter_map(move |id| krate.index.get(id))
    }

    /// The item, if this crate defines it.
    pub fn own(&self, id: Id) -> Option<&'a Item> {
        self.krate.index.get(&id).filter(|item| item.crate_id == 0)
    }

    fn contents(&self, id: Id) -> Option<&'a [Id]> {
        if let ItemEnum::Module(module) = &self.own(id)?.inner { Some(&module.items) } else { None }
    }

    fn add_modules(&mut self, item: &'a Item, outer: Option<&Span>, needs: &Needs) -> Result<()> {
        let (Some(contents), Some(span)) = (self.contents(item.id), &item.span) else { return Ok(()) };
        let needs = needs.and(&self.features.of_cfg(item)?);
        self.items(contents).try_for_each(|inner| self.add_modules(inner, Some(span), &needs))?;
        self.modules.push(Module {
            span,
            is_inline: outer.is_some_and(|outer| outer.filename == span.filename),
            needs,
        });
        Ok(())
    }

    /// What the modules around an impl need. rustdoc does not say which those are, so its file and indentation do.
    pub fn needs_at(&self, place: &Span) -> Needs {
        let encloses = |module: &&Module| {
            let is_below_and_indented = module.span.begin < place.begin && module.span.begin.1 < place.begin.1;
            module.span.filename == place.filename && (!module.is_inline || is_below_and_indented)
        };
        let innermost = self.modules.iter().filter(encloses).max_by_key(|module| (module.is_inline, module.span.begin));
        innermost.map_or_else(Needs::nothing, |module| module.needs.clone())
    }

    fn add_paths(&mut self, module: Id, prefix: &str, needs: &Needs, inside: &mut Vec<Id>) -> Result<()> {
        if inside.contains(&module) {
            return Ok(());
        }
        inside.push(module);
        for (name, id, own_needs) in self.exports(module, &mut Vec::new())? {
            let path = format!("{prefix}{name}");
            let needs = needs.and(&own_needs).and(&self.features.of_generated(&path));
            self.add_paths(id, &format!("{path}::"), &needs, inside)?;
            let first = || Public { name: String::new(), needs: needs.clone(), paths: BTreeMap::new() };
            let public = self.public.entry(id).or_insert_with(first);
            public.needs = public.needs.or(&needs);
            public.paths.entry(path).and_modify(|known| *known = known.or(&needs)).or_insert(needs);
        }
        inside.pop();
        Ok(())
    }

    /// The module's public names, with those that its globs bring in and its own do not shadow.
    fn exports(&self, module: Id, globbed: &mut Vec<Id>) -> Result<Vec<(&'a str, Id, Needs)>> {
        let (mut own, mut from_globs) = (Vec::new(), Vec::new());
        globbed.push(module);
        for item in self.items(self.contents(module).unwrap_or_default()).filter(|item| is_public(item)) {
            let needs = self.features.of_cfg(item)?;
            let ItemEnum::Use(import) = &item.inner else {
                own.extend(item.name.as_deref().map(|name| (name, item.id, needs)));
                continue;
            };
            let Some(id) = import.id.filter(|id| !globbed.contains(id) || !import.is_glob) else { continue };
            let needs = self
                .own(id)
                .map(|item| self.features.of_cfg(item))
                .transpose()?
                .map_or(needs.clone(), |its| its.and(&needs));
            if import.is_glob && self.contents(id).is_some() {
                from_globs
                    .extend(self.exports(id, globbed)?.into_iter().map(|(name, id, its)| (name, id, its.and(&needs))));
            } else if import.is_glob || !self.own(id).is_some_and(is_hidden) {
                own.push((if import.is_glob { "*" } else { &import.name }, id, needs));
            }
        }
        globbed.pop();
        let is_value = |id| {
            let inner = self.own(id).map(|item| &item.inner);
            matches!(inner, Some(ItemEnum::Function(_) | ItemEnum::Constant { .. } | ItemEnum::Static(_)))
        };
        let taken: HashSet<_> = own.iter().map(|(name, id, _)| (*name, is_value(*id))).collect();
        own.extend(
            from_globs.into_iter().filter(|(name, id, _)| *name == "_" || !taken.contains(&(*name, is_value(*id)))),
        );
        Ok(own)
    }

    /// For the `dependencies` of a crate that uses this one.
    pub fn names_by_definition(&self) -> Vec<(Vec<String>, String)> {
        let own = self.krate.paths.iter().filter(|(_, summary)| summary.crate_id == 0);
        own.filter_map(|(id, summary)| {
            Some((summary.path.clone(), format!("{}::{}", summary.path.first()?, self.public.get(id)?.name)))
        })
        .collect()
    }
}
