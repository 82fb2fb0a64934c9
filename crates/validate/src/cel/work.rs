//! An upper bound on a rule's work, from its loops and the real sizes of what it reads. A unit is about a byte.

use std::cell::Cell;

use kube_cel::cel::IdedExpr;
use kube_cel::cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue};
use serde_json::Value;

/// What one object may take: its defaults, its schema's keywords and all its rules.
const PER_OBJECT: f64 = 4e8;
/// Of one value, and of one step of a rule.
const STEP: f64 = 32.0;
/// The engine compiles a pattern at each call.
const PATTERN: f64 = 50_000.0;

pub(crate) struct Budget(Cell<f64>);

impl Budget {
    pub(crate) fn new() -> Self {
        Self(PER_OBJECT.into())
    }

    /// Takes nothing if there is not enough.
    pub(crate) fn pays(&self, work: f64) -> bool {
        let is_enough = work <= self.0.get();
        self.0.set(self.0.get() - if is_enough { work } else { 0.0 });
        is_enough
    }

    pub(super) fn covers(&self, rule: &IdedExpr, value: &Value) -> bool {
        // Working out the bound may weigh the value once for each step. Weighing it here has to be paid for too.
        if !self.pays(STEP) {
            return false;
        }
        let own = Bound::real(vec![value]);
        self.0.set(self.0.get() - own.size);
        self.pays(own.size * steps(rule) / STEP) && {
            let mut estimate = Estimate { variables: vec![("self", own)], work: 0.0 };
            estimate.of(rule, 1.0);
            self.pays(estimate.work)
        }
    }
}

pub(crate) fn weight(value: &Value) -> f64 {
    STEP + match value {
        Value::String(text) => text.len() as f64,
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.iter().map(|(key, value)| key.len() as f64 + weight(value)).sum(),
        _ => 0.0,
    }
}

fn children(expression: &IdedExpr) -> Vec<&IdedExpr> {
    let entries = match &expression.expr {
        Expr::Call(call) => return call.target.as_deref().into_iter().chain(&call.args).collect(),
        Expr::Comprehension(it) => {
            return vec![&it.iter_range, &it.accu_init, &it.loop_cond, &it.loop_step, &it.result];
        }
        Expr::List(list) => return list.elements.iter().collect(),
        Expr::Select(select) => return vec![&select.operand],
        Expr::Map(map) => &map.entries[..],
        Expr::Struct(object) => &object.entries,
        Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => &[],
    };
    let parts = entries.iter().map(|entry| match &entry.expr {
        EntryExpr::StructField(field) => vec![&field.value],
        EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
    });
    parts.flatten().collect()
}

pub(super) fn depth(expression: &IdedExpr) -> usize {
    1 + children(expression).into_iter().map(depth).max().unwrap_or(0)
}

fn steps(expression: &IdedExpr) -> f64 {
    1.0 + children(expression).into_iter().map(steps).sum::<f64>()
}

/// What an expression may give.
#[derive(Clone, Default)]
struct Bound<'a> {
    /// The parts of the object that it may be; `None` for what is computed.
    real: Option<Vec<&'a Value>>,
    size: f64,
    /// Of items or entries.
    count: f64,
}

impl<'a> Bound<'a> {
    fn real(values: Vec<&'a Value>) -> Self {
        let most = |measure: fn(&Value) -> f64| values.iter().map(|it| measure(it)).fold(0.0, f64::max);
        Self { size: most(weight), count: most(|it| inner(it).count() as f64), real: Some(values) }
    }

    /// Any item takes a step, so the size bounds the count.
    fn computed(size: f64) -> Self {
        Self { real: None, size, count: size / STEP }
    }

    /// A field or, with no name, any item, key or value.
    fn part(&self, name: Option<&str>) -> Self {
        let Some(values) = &self.real else { return Self::computed(self.size) };
        // A name with two underscores may stand for another.
        if let Some(name) = name.filter(|name| !name.contains("__")) {
            return Self::real(values.iter().filter_map(|value| value.get(name)).collect());
        }
        let keys = values.iter().filter_map(|value| value.as_object()).flat_map(|members| members.keys());
        let parts = Self::real(values.iter().flat_map(|value| inner(value)).collect());
        Self { size: keys.map(|key| STEP + key.len() as f64).fold(parts.size, f64::max), ..parts }
    }
}

fn inner(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|members| members.values()))
}

struct Estimate<'a> {
    variables: Vec<(&'a str, Bound<'a>)>,
    work: f64,
}

impl<'a> Estimate<'a> {
    /// Adds the work of running an expression so many `times`.
    fn of(&mut self, expression: &'a IdedExpr, times: f64) -> Bound<'a> {
        let bound = match &expression.expr {
            Expr::Ident(name) => {
                self.work += times * STEP;
                return self
                    .variables
                    .iter()
                    .rfind(|(known, _)| known == name)
                    .map(|it| it.1.clone())
                    .unwrap_or_default();
            }
            Expr::Select(select) => self.of(&select.operand, times).part(Some(&select.field)),
            Expr::Comprehension(it) => self.of_loop(it, times),
            Expr::Literal(LiteralValue::String(text)) => Bound::computed(STEP + text.inner().len() as f64),
            Expr::Literal(LiteralValue::Bytes(bytes)) => Bound::computed(STEP + bytes.inner().len() as f64),
            other => {
                let parts: Vec<Bound<'_>> = children(expression).into_iter().map(|it| self.of(it, times)).collect();
                let all = Bound::computed(STEP + parts.iter().map(|part| part.size).sum::<f64>());
                if let Expr::Call(call) = other { self.of_call(call, &parts, all, times) } else { all }
            }
        };
        self.work += times * (STEP + bound.size);
        bound
    }

    fn of_call(&mut self, call: &CallExpr, parts: &[Bound<'a>], all: Bound<'a>, times: f64) -> Bound<'a> {
        let first = parts.first().cloned().unwrap_or_default();
        // Each byte of the first against all of the others.
        let product = first.size * (all.size - first.size);
        let (work, result) = match call.func_name.rsplit('.').next().unwrap_or_default() {
            "_[_]" => (0.0, first.part(None)),
            "_&&_"
            | "_||_"
            | "!_"
            | "_==_"
            | "_!=_"
            | "_<_"
            | "_<=_"
            | "_>_"
            | "_>=_"
            | "@in"
            | "@not_strictly_false"
            | "size"
            | "startsWith"
            | "endsWith"
            | "contains"
            | "intersects"
            | "equivalent" => {
                let is_of_sets = parts.len() > 2;
                (if is_of_sets { all.size * all.count } else { 0.0 }, Bound::computed(STEP))
            }
            "matches" => (PATTERN + product, Bound::computed(STEP)),
            "find" | "findAll" => (PATTERN + product * first.size / STEP, Bound::computed(first.size * STEP)),
            "split" => (0.0, Bound::computed(first.size * STEP)),
            "indexOf" | "lastIndexOf" => (product, Bound::computed(STEP)),
            "distinct" | "sort" => (first.size * first.count, first),
            "replace" | "join" => (0.0, Bound::computed(product)),
            // A precision can make a number as long as it likes, up to 65,535 digits.
            "format" => (0.0, Bound::computed(all.size * 4.0 + first.size * 16_384.0)),
            "encode" | "quote" | "escapeKey" | "getEscapedPath" | "string" => (0.0, Bound::computed(all.size * 4.0)),
            "getQuery" => (0.0, Bound::computed(all.size * STEP)),
            "range" => match call.args.first().map(|it| &it.expr) {
                Some(Expr::Literal(LiteralValue::Int(count))) => {
                    (0.0, Bound::computed((*count.inner() as f64).abs() * STEP))
                }
                _ => (f64::MAX, all.clone()),
            },
            _ => (0.0, all.clone()),
        };
        self.work += times * (work + all.size);
        result
    }

    fn of_loop(&mut self, it: &'a ComprehensionExpr, times: f64) -> Bound<'a> {
        let range = self.of(&it.iter_range, times);
        self.variables.push((&it.iter_var, range.part(None)));
        self.of(&it.loop_cond, times * range.count);
        let growth = self.of(&it.loop_step, times * range.count).size;
        self.variables.pop();
        if !matches!(it.accu_init.expr, Expr::List(_)) {
            return Bound::computed(STEP);
        }
        // Each turn copies the list so far.
        self.work += times * range.count * range.count * growth;
        Bound { real: None, size: STEP + range.count * growth, count: range.count }
    }
}
