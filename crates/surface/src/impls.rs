//! The facts that `impl` blocks add to a type, wherever they stand.

use anyhow::Result;
use rustdoc_types::{GenericArg, GenericArgs, Id, Impl, Item, ItemEnum, Type};

use crate::facts::{Facts, is_visible};
use crate::features::Needs;
use crate::paths::Public;
use crate::signature::{HIDDEN, Writer};

/// Traits that only the compiler can name.
const UNSTABLE: [&str; 3] = ["Freeze", "TrivialClone", "UnsafeUnpin"];

fn arguments(path: &rustdoc_types::Path) -> &[GenericArg] {
    if let Some(GenericArgs::AngleBracketed { args, .. }) = path.args.as_deref() { args } else { &[] }
}

/// The types that a type is made of, outermost first.
fn named_in(ty: &Type) -> Vec<Id> {
    match ty {
        Type::ResolvedPath(path) => [path.id].into_iter().chain(named_in_arguments(path)).collect(),
        Type::BorrowedRef { type_, .. } | Type::Slice(type_) | Type::Array { type_, .. } => named_in(type_),
        Type::Tuple(types) => types.iter().flat_map(named_in).collect(),
        Type::DynTrait(object) => object.traits.iter().map(|bound| bound.trait_.id).collect(),
        _ => vec![],
    }
}

fn named_in_arguments(path: &rustdoc_types::Path) -> impl Iterator<Item = Id> {
    arguments(path).iter().flat_map(|argument| if let GenericArg::Type(ty) = argument { named_in(ty) } else { vec![] })
}

impl<'a> Facts<'a> {
    /// An impl is listed under the first of our items that its heading names, unless one of them is hidden.
    pub fn impl_block(&mut self, item: &'a Item, block: &'a Impl) -> Result<()> {
        let api = self.api;
        let is_blanket = block.blanket_impl.is_some();
        if block.is_negative || is_blanket && block.trait_.as_ref().is_none_or(|it| api.own(it.id).is_none()) {
            return Ok(());
        }
        let mut named = named_in(&block.for_);
        named.extend(block.trait_.iter().flat_map(|it| named_in_arguments(it).chain([it.id])));
        let owners: Vec<Option<&Public>> =
            named.iter().filter_map(|id| api.own(*id).map(|_| api.public.get(id))).collect();
        let Some(&Some(owner)) = owners.first().filter(|_| owners.iter().all(Option::is_some)) else { return Ok(()) };

        let around = item.span.as_ref().map_or_else(Needs::nothing, |span| api.needs_at(span));
        let needs = api.features.of_cfg(item)?.and(&around);
        let new_writer = || {
            let mut writer = Writer::new(api, &owner.name);
            (writer.this, writer.needs) = (Some(&block.for_), needs.clone());
            writer
        };
        let is_general = |argument: &GenericArg| match argument {
            GenericArg::Lifetime(name) => name != "'static",
            other => matches!(other, GenericArg::Type(Type::Generic(_))),
        };
        let mut writer = new_writer();
        let target = match &block.for_ {
            Type::ResolvedPath(path) if api.own(path.id).is_some() && arguments(path).iter().all(is_general) => {
                String::new()
            }
            other => format!(" for {}", writer.spelled_out(other)),
        };

        let Some(implemented) = &block.trait_ else {
            for member in api.items(&block.items).filter(|member| is_visible(member)) {
                let (name, mut writer) = (member.name.as_deref().unwrap_or_default(), new_writer());
                writer.needs = writer.needs.and(&api.features.of_cfg(member)?);
                if let Some(value) = view_getter(member, &owner.name, &mut writer) {
                    let label = api.features.label(&writer.needs, &owner.needs);
                    self.listing.add(&owner.name, &format!(".{name}() {value}{target}{label}"));
                } else {
                    self.item(
                        member,
                        &format!("{}::{name}", owner.name),
                        writer,
                        &[&block.generics],
                        &target,
                        &owner.needs,
                    )?;
                }
            }
            return Ok(());
        };
        let trait_name = writer.name(implemented.id);
        if trait_name == HIDDEN || UNSTABLE.contains(&trait_name.as_str()) {
            return Ok(());
        }
        // The types and conditions of a blanket impl are listed once, under its trait.
        let (mut types, mut conditions) = (Vec::new(), String::new());
        if !is_blanket {
            for member in api.items(&block.items) {
                if let (Some(name), ItemEnum::AssocType { type_: Some(ty), .. }) = (&member.name, &member.inner) {
                    types.push(format!("{name} = {}", writer.ty(ty)));
                }
            }
            types.sort();
            conditions = writer.conditions(&[&block.generics]);
        }
        let heading = writer.path(implemented, types);
        let label = api.features.label(&writer.needs, &owner.needs);
        self.listing.add(&owner.name, &format!("impl {heading}{target}{conditions}{label}"));
        Ok(())
    }
}

/// The `T` of a generated `fn(&self) -> Result<T, Error>`.
fn view_getter(member: &Item, owner: &str, writer: &mut Writer) -> Option<String> {
    let ItemEnum::Function(function) = &member.inner else { return None };
    if !owner.starts_with("api::") || !owner.ends_with("View") {
        return None;
    }
    let text = writer.function(function) + &writer.conditions(&[&function.generics]);
    Some(text.strip_prefix("fn(&self) -> Result<")?.strip_suffix(", Error>")?.replace("std::borrow::", ""))
}
