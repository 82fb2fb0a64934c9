//! An expression, parsed, and with its calls led to our own functions.

use std::panic::catch_unwind;
use std::sync::Arc;

use cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, ListExpr, operators};

use super::functions::{self, KEEP, NEW_LOOP};
use super::signatures;
use crate::memo::Memo;

const MAX_BYTES: usize = 16 << 10;
const MAX_DEPTH: usize = 64;

pub(super) struct Program {
    /// As it was parsed, but each call is global and has the name that [`signatures`] knows it by.
    pub(super) written: IdedExpr,
    pub(super) runnable: IdedExpr,
    pub(super) reads_old: bool,
    /// A bound on one pass through it, or through any loop of it, without the work inside functions.
    pub(super) steps: usize,
    pub(super) depth: usize,
}

#[derive(Clone)]
pub(super) enum Refusal {
    /// A server refuses it too.
    Malformed(String),
    PastLimit(&'static str),
}

impl Refusal {
    pub(super) fn why_not_run(&self) -> &'static str {
        if let Self::PastLimit(why) = self { why } else { "it is not well-formed" }
    }
}

/// The engine recurses, with frames that are large in a debug build.
pub(super) fn with_stack<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    let needed = (depth + 4) * if cfg!(debug_assertions) { 256 << 10 } else { 32 << 10 };
    stacker::maybe_grow(needed, needed, work)
}

impl Program {
    pub(super) fn of(text: &str) -> Result<Arc<Self>, Refusal> {
        static KEPT: Memo<Result<Arc<Program>, Refusal>> = Memo::new();
        if text.len() > MAX_BYTES {
            return Err(Refusal::PastLimit("it is longer than 16 KiB"));
        }
        KEPT.get(text, || (with_stack(MAX_DEPTH, || Self::parse(text)).map(Arc::new), 100 * text.len()))
    }

    fn parse(text: &str) -> Result<Self, Refusal> {
        const TOO_DEEP: Refusal = Refusal::PastLimit("it nests more than 64 levels");
        let parse = || functions::environment().parser().max_recursion_depth(MAX_DEPTH as u16).parse(text);
        let mut written =
            catch_unwind(parse).map_err(|_| Refusal::PastLimit("the engine failed on it"))?.map_err(|it| {
                match it.errors.first() {
                    Some(first) if !it.to_string().to_lowercase().contains("recursion") => {
                        Refusal::Malformed(format!("this is not well-formed CEL, at {}:{}", first.pos.0, first.pos.1))
                    }
                    _ => TOO_DEEP,
                }
            })?;
        let (mut steps, mut reads_old) = (0, false);
        let depth = visit(&mut written, 0, &mut |part| {
            steps += own_steps(part);
            reads_old |= matches!(part, Expr::Ident(name) if name == "oldSelf");
            flatten_call(part);
        });
        if depth > MAX_DEPTH {
            return Err(TOO_DEEP);
        }
        let mut runnable = written.clone();
        visit(&mut runnable, 0, &mut redirect);
        Ok(Self { depth: visit(&mut runnable, 0, &mut |_| {}), written, runnable, reads_old, steps })
    }
}

/// Changes the innermost parts first, and gives the depth.
fn visit(expression: &mut IdedExpr, depth: usize, change: &mut dyn FnMut(&mut Expr)) -> usize {
    if depth > 3 * MAX_DEPTH {
        return depth;
    }
    let deepest = parts(&mut expression.expr).into_iter().map(|part| visit(part, depth + 1, change)).max();
    change(&mut expression.expr);
    deepest.unwrap_or(depth)
}

fn parts(expression: &mut Expr) -> Vec<&mut IdedExpr> {
    let entries = match expression {
        Expr::Call(call) => return call.target.as_deref_mut().into_iter().chain(&mut call.args).collect(),
        Expr::Comprehension(it) => {
            return vec![&mut it.iter_range, &mut it.accu_init, &mut it.loop_cond, &mut it.loop_step, &mut it.result];
        }
        Expr::List(list) => return list.elements.iter_mut().collect(),
        Expr::Select(select) => return vec![&mut select.operand],
        Expr::Map(map) => &mut map.entries,
        Expr::Struct(it) => &mut it.entries,
        Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => return Vec::new(),
    };
    let each = entries.iter_mut().flat_map(|entry| match &mut entry.expr {
        EntryExpr::MapEntry(it) => vec![&mut it.key, &mut it.value],
        EntryExpr::StructField(it) => vec![&mut it.value],
    });
    each.collect()
}

fn own_steps(expression: &Expr) -> usize {
    match expression {
        Expr::List(ListExpr { elements, .. }) => 10 + elements.len() / 8,
        Expr::Map(_) | Expr::Struct(_) => 40,
        Expr::Literal(_) => 0,
        _ => 1,
    }
}

/// `a.f(b)` becomes `.f(a, b)`, and `sets.f(b)` keeps its whole name.
fn flatten_call(expression: &mut Expr) {
    let Expr::Call(call) = expression else { return };
    let Some(target) = call.target.take() else { return };
    match &target.expr {
        Expr::Ident(space) if signatures::is_known(&format!("{space}.{}", call.func_name)) => {
            call.func_name = format!("{space}.{}", call.func_name);
        }
        _ => {
            call.func_name.insert(0, '.');
            call.args.insert(0, *target);
        }
    }
}

/// Every call and every copy of a value passes through a function that counts its work.
fn redirect(expression: &mut Expr) {
    let wrap = |name: &str, part: &mut IdedExpr| {
        if !matches!(part.expr, Expr::Literal(_) | Expr::List(_) | Expr::Map(_)) {
            part.expr = call(name, vec![std::mem::take(part)]);
        }
    };
    match expression {
        Expr::Comprehension(it) => {
            wrap(NEW_LOOP, &mut it.iter_range);
            wrap(KEEP, &mut it.accu_init);
        }
        Expr::List(_) | Expr::Map(_) => parts(expression).into_iter().for_each(|part| wrap(KEEP, part)),
        Expr::Call(it) if it.func_name == signatures::MAP_INSERT => {
            it.args.iter_mut().skip(1).for_each(|part| wrap(KEEP, part))
        }
        // The engine adds to a loop's result in place.
        Expr::Call(it)
            if it.func_name == operators::ADD && matches!(&it.args[0].expr, Expr::Ident(name) if name == "@result") => {
        }
        // The engine would evaluate the alternative even if it is not needed.
        Expr::Call(it) if matches!(&*it.func_name, ".or" | ".orValue") && it.args.len() == 2 => {
            let [optional, alternative] = [0, 1].map(|at| std::mem::take(&mut it.args[at]));
            *expression = first_or(optional, it.func_name == ".orValue", alternative);
        }
        Expr::Call(it) if signatures::is_redirected(&it.func_name) => it.func_name = functions::name_of(&it.func_name),
        // The engine has functions that a server lacks.
        Expr::Call(it) if !it.func_name.contains(['_', '@']) => it.func_name.insert(0, '?'),
        _ => {}
    }
}

fn first_or(optional: IdedExpr, unwraps: bool, alternative: IdedExpr) -> Expr {
    let part = |expr: Expr| IdedExpr { id: 0, expr };
    let bound = || part(Expr::Ident("@first".into()));
    let member = |name: &str| part(call(&functions::name_of(name), vec![bound()]));
    let chosen = vec![member(".hasValue"), if unwraps { member(".value") } else { bound() }, alternative];
    // A loop over nothing is how CEL binds a name.
    Expr::Comprehension(Box::new(cel::common::ast::ComprehensionExpr {
        iter_range: part(Expr::List(ListExpr::default())),
        accu_var: "@first".into(),
        accu_init: optional,
        loop_step: bound(),
        result: part(call(operators::CONDITIONAL, chosen)),
        ..Default::default()
    }))
}

fn call(name: &str, args: Vec<IdedExpr>) -> Expr {
    Expr::Call(CallExpr { func_name: name.into(), target: None, args })
}
