//! What a server refuses in an expression before it runs it: unknown names, and types that plainly do not fit.

use std::rc::Rc;

use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators};
use k8s_types::server::Schema;

use super::program::{Program, Refusal};
use super::signatures;
use super::values::{self, time_of};
use crate::pattern::{self, Unusable};

#[derive(Clone)]
pub(crate) enum Type<'a> {
    /// Only its outermost name is known, or with `any` nothing.
    Named(&'static str),
    /// A `list`, a `map` or an `optional`, and what is in it.
    Holder(&'static str, Rc<Self>),
    Object(Schema<'a>),
    /// An object whose fields all have one type.
    Record(Rc<[&'a str]>, &'static str),
}

const ANY: Type<'static> = Type::Named("any");

impl<'a> Type<'a> {
    /// `None` for what rules cannot see.
    pub(crate) fn of(schema: Schema<'a>) -> Option<Self> {
        Some(match values::type_name(schema)? {
            "list" => Self::of(schema.item())?.within("list"),
            "map" => Self::of(schema.values()?)?.within("map"),
            "object" => Self::Object(schema),
            name => Self::Named(name),
        })
    }

    pub(crate) fn within(self, holder: &'static str) -> Self {
        Self::Holder(holder, self.into())
    }

    fn name(&self) -> &'static str {
        if let Self::Named(name) | Self::Holder(name, _) = self { name } else { "object" }
    }

    fn item(&self) -> Self {
        if let Self::Holder(_, item) = self { Self::clone(item) } else { ANY }
    }

    fn fits(&self, wanted: &str) -> bool {
        let name = self.name();
        name == wanted
            || name == "any"
            || wanted == "any"
            || wanted == "number" && matches!(name, "int" | "uint" | "double")
    }

    fn is_like(&self, other: &Self) -> bool {
        let holds_like = || self.name() == "any" && other.name() == "any" || self.item().is_like(&other.item());
        self.name() == "null" || other.name() == "null" || self.fits(other.name()) && holds_like()
    }

    fn field(&self, name: &str) -> Checked<'a> {
        let found = match self {
            Self::Object(schema) if schema.is_resource() && matches!(name, "apiVersion" | "kind") => {
                Some(Self::Named("string"))
            }
            Self::Object(schema)
                if schema.is_resource() && name == "metadata" && !values::has_own_metadata(*schema) =>
            {
                Some(Self::Record(["name", "generateName"].into(), "string"))
            }
            Self::Object(schema) => values::unescape(name).and_then(|name| Self::of(schema.field(&name)?)),
            Self::Record(names, inner) => names.contains(&name).then_some(Self::Named(inner)),
            _ if self.name() == "optional" => Some(self.item().field(name)?.within("optional")),
            _ => self.fits("map").then(|| self.item()),
        };
        found.ok_or_else(|| format!("there is no field `{name}` here"))
    }
}

type Checked<'a> = Result<Type<'a>, String>;

/// Whether the expression reads `oldSelf`; `None` if it is past a limit.
pub(crate) fn check<'a>(text: &str, variables: &[(&str, Type<'a>)], result: &str) -> Result<Option<bool>, String> {
    let program = match Program::of(text) {
        Ok(program) => program,
        Err(Refusal::Malformed(message)) => return Err(message),
        Err(Refusal::PastLimit(_)) => return Ok(None),
    };
    let found = Scope(variables.to_vec()).infer(&program.written)?;
    if found.fits(result) {
        Ok(Some(program.reads_old))
    } else {
        Err(format!("must give a {result}, not {}", found.name()))
    }
}

struct Scope<'n, 'a>(Vec<(&'n str, Type<'a>)>);

impl<'n, 'a> Scope<'n, 'a> {
    fn infer(&mut self, expression: &'n IdedExpr) -> Checked<'a> {
        match &expression.expr {
            Expr::Literal(literal) => Ok(Type::Named(match literal {
                LiteralValue::Boolean(_) => "bool",
                LiteralValue::Bytes(_) => "bytes",
                LiteralValue::Double(_) => "double",
                LiteralValue::Int(_) => "int",
                LiteralValue::Null => "null",
                LiteralValue::String(_) => "string",
                LiteralValue::UInt(_) => "uint",
            })),
            Expr::Ident(name) => self.variable(name.trim_start_matches('.')),
            Expr::Select(select) => {
                let field = self.infer(&select.operand)?.field(&select.field)?;
                Ok(if select.test { Type::Named("bool") } else { field })
            }
            Expr::List(list) => {
                let items = self.infer_all(&list.elements)?;
                let is_plain = |first: &&Type<'a>| {
                    list.optional_indices.is_empty() && items.iter().all(|it| it.name() == first.name())
                };
                Ok(items.first().filter(is_plain).cloned().unwrap_or(ANY).within("list"))
            }
            Expr::Map(map) => self.entries(map.entries.iter().map(|it| &it.expr)).map(|()| Type::Named("map")),
            Expr::Struct(it) => self.entries(it.entries.iter().map(|it| &it.expr)).map(|()| ANY),
            Expr::Comprehension(it) => self.comprehension(it),
            Expr::Call(call) => self.call(call),
            Expr::Unspecified => Ok(ANY),
        }
    }

    fn infer_all(&mut self, expressions: &'n [IdedExpr]) -> Result<Vec<Type<'a>>, String> {
        expressions.iter().map(|it| self.infer(it)).collect()
    }

    fn variable(&self, name: &str) -> Checked<'a> {
        match (self.0.iter().rfind(|(known, _)| *known == name), name) {
            (Some((_, found)), _) => Ok(found.clone()),
            (_, "bool" | "bytes" | "double" | "int" | "uint" | "string" | "list" | "map") => Ok(Type::Named("type")),
            (_, "null_type" | "optional_type" | "type") => Ok(Type::Named("type")),
            // The start of a type's full name.
            (_, "google" | "net" | "kubernetes") => Ok(ANY),
            _ => Err(format!("there is no variable `{name}` here")),
        }
    }

    fn entries(&mut self, mut entries: impl Iterator<Item = &'n EntryExpr>) -> Result<(), String> {
        entries.try_for_each(|entry| match entry {
            EntryExpr::MapEntry(it) => self.infer(&it.key).and(self.infer(&it.value)).map(drop),
            EntryExpr::StructField(it) => self.infer(&it.value).map(drop),
        })
    }

    fn comprehension(&mut self, it: &'n ComprehensionExpr) -> Checked<'a> {
        let (range, start, outer) = (self.infer(&it.iter_range)?, self.infer(&it.accu_init)?, self.0.len());
        let first = match (range.name(), &it.iter_var2) {
            ("list", None) => range.item(),
            ("list", Some(_)) => Type::Named("int"),
            ("map" | "any", _) => ANY,
            (other, _) => return Err(format!("there is nothing to go through in a value of the type {other}")),
        };
        self.0.extend([(&*it.accu_var, start), (&*it.iter_var, first)]);
        self.0.extend(it.iter_var2.as_deref().map(|name| (name, range.item())));
        let after = self.infer(&it.loop_step)?;
        self.0.truncate(outer);
        self.0.push((&it.accu_var, after));
        let result = self.infer(&it.result);
        self.0.truncate(outer);
        result
    }

    fn call(&mut self, call: &'n CallExpr) -> Checked<'a> {
        let (name, types) = (&*call.func_name, self.infer_all(&call.args)?);
        let text = |at: usize| match &call.args.get(at)?.expr {
            Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
            _ => None,
        };
        let shown = name.trim_matches(['.', '_', '@']);
        let misfit = || format!("`{shown}` cannot take ({})", Vec::from_iter(types.iter().map(Type::name)).join(", "));
        let unwrapped = |it: &Type<'a>| if it.name() == "optional" { it.item() } else { it.clone() };
        match (name, &types[..]) {
            (operators::OPT_SELECT, [of, _]) => {
                return Ok(unwrapped(of).field(text(1).unwrap_or_default())?.within("optional"));
            }
            (operators::INDEX | operators::OPT_INDEX, [of, _]) => {
                let (inner, is_optional) = (unwrapped(of), name == operators::OPT_INDEX || of.name() == "optional");
                let item = (inner.fits("list") || inner.fits("map")).then(|| inner.item()).ok_or_else(misfit)?;
                return Ok(if is_optional { item.within("optional") } else { item });
            }
            (operators::CONDITIONAL, [condition, first, second]) if condition.fits("bool") && first.is_like(second) => {
                return Ok(if first.name() == second.name() { first.clone() } else { ANY });
            }
            (operators::CONDITIONAL, _) => return Err(misfit()),
            (signatures::MAP_INSERT, _) => return Ok(Type::Named("map")),
            (operators::EQUALS | operators::NOT_EQUALS, [left, right]) if !left.is_like(right) => return Err(misfit()),
            (operators::IN, [item, list]) if list.name() == "list" && !item.is_like(&list.item()) => {
                return Err(misfit());
            }
            // How a loop gathers its result.
            (operators::ADD, [_, more]) if matches!(&call.args[0].expr, Expr::Ident(name) if name == "@result") => {
                return Ok(more.clone());
            }
            _ => {}
        }
        let is_malformed = match (name, text(0), text(1)) {
            ("duration", Some(text), _) => text.parse::<k8s_types::Duration>().is_err(),
            ("timestamp", Some(text), _) => time_of(text).is_none(),
            ("matches" | ".matches" | ".find" | ".findAll", _, Some(text)) => {
                pattern::for_text(text, "").0.is_err_and(|why| why == Unusable::Malformed)
            }
            _ => false,
        };
        if is_malformed {
            return Err(format!("the text that is given to `{shown}` is malformed"));
        }
        let overloads = signatures::ALL.get(name).ok_or_else(|| format!("there is no function `{shown}`"))?;
        let takes = |wanted: &[&str]| {
            wanted.len() == types.len() && types.iter().zip(wanted).all(|(it, to)| it.fits(to) || it.name() == "null")
        };
        let mut results = overloads.iter().filter(|it| takes(&it.arguments)).map(|it| it.result);
        Ok(match results.next().ok_or_else(misfit)? {
            first if results.any(|other| other != first) => ANY,
            "same" => types[0].clone(),
            "item" => types[0].item(),
            "optional" if matches!(name, ".first" | ".last") => types[0].item().within("optional"),
            "optional" if name.starts_with("optional.of") => types[0].clone().within("optional"),
            other => Type::Named(other),
        })
    }
}
