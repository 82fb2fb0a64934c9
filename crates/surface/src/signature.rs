//! Types and signatures as text that does not depend on where things are defined or how the source spells them.

use std::collections::{BTreeMap, BTreeSet};

use rustdoc_types::{
    AssocItemConstraintKind, Function, FunctionSignature, GenericArg, GenericArgs, GenericBound, GenericParamDefKind,
    Generics, Id, ItemEnum, Path, Term, TraitBoundModifier, Type, WherePredicate,
};

use crate::features::Needs;
use crate::paths::Api;

/// Stands for any type or trait of ours that has no public path.
pub const HIDDEN: &str = "Hidden";
/// The standard types that need no path. Its traits need none either, but for those of `io`.
const PRELUDE: [&str; 5] = ["boxed::Box", "option::Option", "result::Result", "string::String", "vec::Vec"];

/// Writes the parts of one item, and notes the features of everything that they name.
pub struct Writer<'a> {
    api: &'a Api<'a>,
    /// The item's module with a final `::`, for a generated item.
    module: Option<&'a str>,
    pub this: Option<&'a Type>,
    pub needs: Needs,
}

fn enclose(open: &str, parts: impl IntoIterator<Item = String>, close: &str) -> String {
    let parts: Vec<_> = parts.into_iter().collect();
    if parts.is_empty() { String::new() } else { format!("{open}{}{close}", parts.join(", ")) }
}

impl<'a> Writer<'a> {
    pub fn new(api: &'a Api<'a>, subject: &'a str) -> Self {
        let module = subject.rfind("::").filter(|_| subject.starts_with("api::")).map(|end| &subject[..end + 2]);
        Self { api, module, this: None, needs: Needs::nothing() }
    }

    pub fn name(&mut self, id: Id) -> String {
        let Some(summary) = self.api.krate.paths.get(&id).filter(|summary| summary.crate_id != 0) else {
            let Some(public) = self.api.public.get(&id) else { return HIDDEN.into() };
            self.needs = self.needs.and(&public.needs);
            let beside = self.module.and_then(|module| public.name.strip_prefix(module));
            return beside.map_or_else(|| public.name.clone(), |name| format!("self::{name}"));
        };
        let is_ours = |krate: &str| self.api.dependencies.keys().any(|path| path[0] == krate);
        match &summary.path[..] {
            [krate, module, .., name] if ["std", "core", "alloc"].contains(&krate.as_str()) => {
                let is_trait = summary.kind == rustdoc_types::ItemKind::Trait && module != "io";
                let path = format!("{module}::{name}");
                if is_trait || PRELUDE.contains(&path.as_str()) { name.clone() } else { format!("std::{path}") }
            }
            [krate, ..] if is_ours(krate) => {
                self.api.dependencies.get(&summary.path).map_or(HIDDEN, |name| name).into()
            }
            [krate, ..] => {
                self.needs = self.needs.and(&self.api.features.of_dependency(krate));
                summary.path.join("::")
            }
            [] => HIDDEN.into(),
        }
    }

    /// `more` goes last between the angle brackets.
    pub fn path(&mut self, path: &Path, more: Vec<String>) -> String {
        self.name(path.id) + &self.arguments(path.args.as_deref(), more)
    }

    fn arguments(&mut self, arguments: Option<&GenericArgs>, more: Vec<String>) -> String {
        let mut parts = Vec::new();
        match arguments {
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                return format!("({}){}", self.types(inputs), self.output(output.as_ref()));
            }
            Some(GenericArgs::AngleBracketed { args, constraints }) => {
                parts.extend(args.iter().map(|argument| match argument {
                    GenericArg::Lifetime(name) => name.clone(),
                    GenericArg::Type(ty) => self.ty(ty),
                    GenericArg::Const(constant) => constant.expr.clone(),
                    GenericArg::Infer => "_".into(),
                }));
                parts.extend(constraints.iter().map(|constraint| match &constraint.binding {
                    AssocItemConstraintKind::Equality(term) => format!("{} = {}", constraint.name, self.term(term)),
                    AssocItemConstraintKind::Constraint(all) => format!("{}: {}", constraint.name, self.sum(all)),
                }));
            }
            Some(GenericArgs::ReturnTypeNotation) => return "(..)".into(),
            None => {}
        }
        enclose("<", parts.into_iter().chain(more), ">")
    }

    fn term(&mut self, term: &Term) -> String {
        match term {
            Term::Type(ty) => self.ty(ty),
            Term::Constant(constant) => constant.expr.clone(),
        }
    }

    pub fn types<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) -> String {
        types.into_iter().map(|ty| self.ty(ty)).collect::<Vec<_>>().join(", ")
    }

    fn output(&mut self, output: Option<&Type>) -> String {
        output.map(|ty| format!(" -> {}", self.ty(ty))).unwrap_or_default()
    }

    pub fn ty(&mut self, ty: &Type) -> String {
        match (ty, self.this) {
            (Type::ResolvedPath(path), Some(Type::ResolvedPath(this))) if path.id == this.id => {
                let [text, this] = [path, this].map(|path| self.path(path, vec![]));
                if text == this { "Self".into() } else { text }
            }
            _ => self.spelled_out(ty),
        }
    }

    pub fn spelled_out(&mut self, ty: &Type) -> String {
        match ty {
            Type::ResolvedPath(path) => self.path(path, vec![]),
            Type::DynTrait(object) => {
                let traits = object.traits.iter().map(|bound| self.path(&bound.trait_, vec![]));
                format!("dyn {}", traits.chain(object.lifetime.clone()).collect::<Vec<_>>().join(" + "))
            }
            Type::Generic(name) | Type::Primitive(name) => name.clone(),
            Type::FunctionPointer(pointer) => format!("fn{}", self.signature(&pointer.sig)),
            Type::Tuple(types) => format!("({}{})", self.types(types), if types.len() == 1 { "," } else { "" }),
            Type::Slice(ty) => format!("[{}]", self.ty(ty)),
            Type::Array { type_, len } => format!("[{}; {len}]", self.ty(type_)),
            Type::Pat { type_, .. } => self.ty(type_),
            Type::ImplTrait(bounds) => format!("impl {}", self.sum(bounds)),
            Type::Infer => "_".into(),
            Type::RawPointer { is_mutable, type_ } => {
                format!("*{} {}", if *is_mutable { "mut" } else { "const" }, self.ty(type_))
            }
            Type::BorrowedRef { lifetime, is_mutable, type_ } => {
                let lifetime = lifetime.as_ref().map(|name| format!("{name} ")).unwrap_or_default();
                format!("&{lifetime}{}{}", if *is_mutable { "mut " } else { "" }, self.ty(type_))
            }
            Type::QualifiedPath { name, args, self_type, .. } => {
                format!("{}::{name}{}", self.ty(self_type), self.arguments(args.as_deref(), vec![]))
            }
        }
    }

    /// A hidden trait gives way to its supertraits, which users can rely on.
    pub fn bounds(&mut self, bounds: &[GenericBound]) -> BTreeSet<String> {
        let mut all = BTreeSet::new();
        for bound in bounds {
            match bound {
                GenericBound::TraitBound { trait_, .. } if self.name(trait_.id) == HIDDEN => {
                    if let Some(ItemEnum::Trait(hidden)) = self.api.own(trait_.id).map(|item| &item.inner) {
                        all.extend(self.bounds(&hidden.bounds));
                    }
                    all.insert(HIDDEN.into())
                }
                GenericBound::TraitBound { trait_, modifier, .. } => {
                    let relaxed = if *modifier == TraitBoundModifier::Maybe { "?" } else { "" };
                    all.insert(format!("{relaxed}{}", self.path(trait_, vec![])))
                }
                GenericBound::Outlives(lifetime) => all.insert(lifetime.clone()),
                GenericBound::Use(captured) => all.insert(format!("use<{}>", Self::captured(captured))),
            };
        }
        all
    }

    fn captured(captured: &[rustdoc_types::PreciseCapturingArg]) -> String {
        use rustdoc_types::PreciseCapturingArg::{Lifetime, Param};
        captured.iter().map(|(Lifetime(name) | Param(name))| name.as_str()).collect::<Vec<_>>().join(", ")
    }

    fn sum(&mut self, bounds: &[GenericBound]) -> String {
        Vec::from_iter(self.bounds(bounds)).join(" + ")
    }

    pub fn parameters(&mut self, generics: &Generics) -> String {
        let parameters = generics.params.iter().filter_map(|parameter| match &parameter.kind {
            GenericParamDefKind::Type { is_synthetic: true, .. } => None,
            GenericParamDefKind::Type { default: Some(ty), .. } => {
                Some(format!("{} = {}", parameter.name, self.ty(ty)))
            }
            GenericParamDefKind::Const { type_, .. } => Some(format!("const {}: {}", parameter.name, self.ty(type_))),
            _ => Some(parameter.name.clone()),
        });
        enclose("<", parameters, ">")
    }

    /// Every bound, whether it stands by its parameter, after `where` or on the enclosing impl.
    pub fn conditions(&mut self, generics: &[&Generics]) -> String {
        let mut all: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        let parameters = generics.iter().flat_map(|generics| &generics.params);
        for parameter in parameters {
            let bounds = match &parameter.kind {
                GenericParamDefKind::Type { bounds, is_synthetic: false, .. } => self.bounds(bounds),
                GenericParamDefKind::Lifetime { outlives } => outlives.iter().cloned().collect(),
                _ => continue,
            };
            all.entry(parameter.name.clone()).or_default().extend(bounds);
        }
        for predicate in generics.iter().flat_map(|generics| &generics.where_predicates) {
            let (bounded, bounds) = match predicate {
                WherePredicate::BoundPredicate { type_, bounds, .. } => (self.ty(type_), self.bounds(bounds)),
                WherePredicate::LifetimePredicate { lifetime, outlives } => {
                    (lifetime.clone(), outlives.iter().cloned().collect())
                }
                WherePredicate::EqPredicate { lhs, rhs } => (self.ty(lhs), [format!("= {}", self.term(rhs))].into()),
            };
            all.entry(bounded).or_default().extend(bounds);
        }
        let all = all.into_iter().filter(|(_, bounds)| !bounds.is_empty());
        enclose(
            " where ",
            all.map(|(bounded, bounds)| format!("{bounded}: {}", Vec::from_iter(bounds).join(" + "))),
            "",
        )
    }

    fn signature(&mut self, signature: &FunctionSignature) -> String {
        let inputs = signature.inputs.iter().map(|(name, ty)| match self.ty(ty) {
            ty if name == "self" => ty.replace("Self", "self"),
            ty => ty,
        });
        format!("({}){}", inputs.collect::<Vec<_>>().join(", "), self.output(signature.output.as_ref()))
    }

    /// Without its conditions.
    pub fn function(&mut self, Function { sig, generics, header, .. }: &Function) -> String {
        let (is_async, is_unsafe) =
            (if header.is_async { "async " } else { "" }, if header.is_unsafe { "unsafe " } else { "" });
        format!("{is_async}{is_unsafe}fn{}{}", self.parameters(generics), self.signature(sig))
    }
}
