//! What a program may rely on about each public item.

use anyhow::{Result, bail};
use rustdoc_types::{Attribute, Generics, Item, ItemEnum, StructKind, VariantKind, Visibility};

use crate::features::Needs;
use crate::listing::Listing;
use crate::paths::{Api, is_hidden};
use crate::signature::{HIDDEN, Writer};

pub struct Facts<'a> {
    pub api: &'a Api<'a>,
    pub listing: Listing,
}

pub fn list(api: &Api) -> Result<Listing> {
    let mut facts = Facts { api, listing: Listing::default() };
    for (feature, enabled) in api.features.enabled_by_each() {
        for other in enabled {
            let fact = if other == feature { "feature".into() } else { format!("enables {other}") };
            facts.listing.add(&format!("@{feature}"), &fact);
        }
    }
    for (id, public) in &api.public {
        for (path, needs) in &public.paths {
            let label = api.features.label(needs, &Needs::nothing());
            match api.own(*id).filter(|_| *path == public.name) {
                Some(item) => facts.item(item, path, Writer::new(api, path), &[], &label, &public.needs)?,
                None => facts.listing.add(path, &format!("use {}{label}", Writer::new(api, "").name(*id))),
            }
        }
    }
    for item in api.krate.index.values().filter(|item| !is_hidden(item)) {
        if let ItemEnum::Impl(block) = &item.inner {
            facts.impl_block(item, block)?;
        }
    }
    Ok(facts.listing)
}

/// Fields of variants and items of traits have the default visibility.
pub fn is_visible(member: &Item) -> bool {
    matches!(member.visibility, Visibility::Public | Visibility::Default) && !is_hidden(member)
}

impl<'a> Facts<'a> {
    /// Lists an item and its members. `outer` are the generics of its impl, and `suffix` ends its declaration.
    pub fn item(
        &mut self,
        item: &'a Item,
        path: &str,
        mut writer: Writer,
        outer: &[&Generics],
        suffix: &str,
        needs: &Needs,
    ) -> Result<()> {
        let api = self.api;
        let is_exhaustive = !item.attrs.contains(&Attribute::NonExhaustive);
        let names = |items: &mut dyn Iterator<Item = &Item>| {
            let mut names: Vec<_> = items.filter_map(|item| item.name.clone()).collect();
            names.sort();
            names.join(", ")
        };
        let (mut more, mut members, mut generics) = (Vec::new(), Vec::new(), None);
        let mut declare = |word: &str, own: &'a Generics, writer: &mut Writer| {
            generics = Some(own);
            format!("{word}{}", writer.parameters(own))
        };
        let declaration = match &item.inner {
            ItemEnum::Module(_) => "mod".into(),
            ItemEnum::Macro(_) => "macro".into(),
            ItemEnum::Struct(it) => {
                let (form, is_stripped) = match &it.kind {
                    StructKind::Unit => ("", false),
                    StructKind::Tuple(fields) => {
                        members.extend(fields.iter().flatten());
                        (" (..)", fields.contains(&None))
                    }
                    StructKind::Plain { fields, has_stripped_fields } => {
                        members.clone_from(fields);
                        (" {..}", *has_stripped_fields)
                    }
                };
                let is_open = !is_stripped && members.iter().all(|id| api.own(*id).is_some_and(is_visible));
                more.extend((is_open && is_exhaustive).then(|| format!("literal{form}")));
                declare("struct", &it.generics, &mut writer)
            }
            ItemEnum::Enum(it) => {
                members.clone_from(&it.variants);
                more.extend(is_exhaustive.then(|| format!("only {{{}}}", names(&mut api.items(&it.variants)))));
                declare("enum", &it.generics, &mut writer)
            }
            ItemEnum::Variant(it) => {
                let form = match &it.kind {
                    VariantKind::Plain => String::new(),
                    VariantKind::Tuple(fields) => {
                        members.extend(fields.iter().flatten());
                        format!("({})", if is_exhaustive { fields.len().to_string() } else { "..".into() })
                    }
                    VariantKind::Struct { fields, .. } => {
                        members.clone_from(fields);
                        format!(" {{{}}}", if is_exhaustive { names(&mut api.items(fields)) } else { "..".into() })
                    }
                };
                more.extend(it.discriminant.as_ref().map(|number| format!("= {}", number.value)));
                more.extend(is_exhaustive.then(|| "literal".into()));
                format!("variant{form}")
            }
            ItemEnum::Trait(it) => {
                members.clone_from(&it.items);
                let mut supertraits = writer.bounds(&it.bounds);
                // Only a trait that users can implement is broken by asking for more.
                let required = api.items(&it.items).filter(|item| match &item.inner {
                    ItemEnum::Function(function) => !function.has_body,
                    inner => matches!(inner, ItemEnum::AssocConst { value: None, .. } | ItemEnum::AssocType { .. }),
                });
                if !supertraits.remove(HIDDEN) && required.clone().all(is_visible) {
                    let supertraits = Vec::from_iter(supertraits.iter().cloned()).join(" + ");
                    more.push(format!("takes {{{}}} {supertraits}", names(&mut required.clone())).trim_end().into());
                }
                more.extend(supertraits.iter().map(|name| format!("is {name}")));
                more.extend(it.is_dyn_compatible.then(|| "dyn".into()));
                declare(if it.is_unsafe { "unsafe trait" } else { "trait" }, &it.generics, &mut writer)
            }
            ItemEnum::Function(it) => {
                more.extend(it.header.is_const.then(|| "const".into()));
                generics = Some(&it.generics);
                writer.function(it)
            }
            ItemEnum::StructField(ty) => writer.ty(ty),
            ItemEnum::TypeAlias(it) => {
                format!("{} = {}", declare("type", &it.generics, &mut writer), writer.ty(&it.type_))
            }
            ItemEnum::AssocType { generics, bounds, .. } => {
                more.extend(
                    writer.bounds(bounds).iter().filter(|name| *name != HIDDEN).map(|name| format!("is {name}")),
                );
                declare("type", generics, &mut writer)
            }
            ItemEnum::AssocConst { value: Some(value), .. } if value.starts_with('"') => format!("const = {value}"),
            ItemEnum::AssocConst { type_, .. } | ItemEnum::Constant { type_, .. } => {
                format!("const {}", writer.ty(type_).replace("'static ", ""))
            }
            ItemEnum::Static(it) => format!("static {}", writer.ty(&it.type_)),
            other => bail!("{path}: the listing has no form for an item of the kind {:?}", other.item_kind()),
        };
        let conditions = writer.conditions(&[outer, generics.as_slice()].concat());
        let label = api.features.label(&writer.needs, needs);
        self.listing.add(path, &format!("{declaration}{conditions}{suffix}{label}"));
        more.iter().for_each(|fact| self.listing.add(path, fact));

        for member in members.iter().filter_map(|id| api.own(*id)).filter(|member| is_visible(member)) {
            let separator = if matches!(member.inner, ItemEnum::StructField(_)) { "." } else { "::" };
            let mut writer = Writer::new(api, path);
            writer.needs = api.features.of_cfg(member)?;
            let name = member.name.as_deref().unwrap_or_default();
            self.item(member, &format!("{path}{separator}{name}"), writer, &[], "", needs)?;
        }
        Ok(())
    }
}
