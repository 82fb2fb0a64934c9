//! Running users' CEL within bounds. kube-cel has no budget of its own.

mod work;

use std::panic::{AssertUnwindSafe, catch_unwind};

use kube_cel::cel::parser::Parser;
use kube_cel::cel::{ExecutionError, Program};
use kube_cel::{CompiledSchema, ErrorKind, ValidationError};
use serde_json::{Map, Value};
pub(crate) use work::{Budget, weight};

const MAX_RULE_BYTES: usize = 8 << 10;
const MAX_RULE_DEPTH: usize = 48;

/// The parser recurses once for each operator of a chain, and is not free of panics.
fn on_large_stack<T: Send>(parse: impl FnOnce() -> T + Send) -> Option<T> {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(128 << 20).spawn_scoped(scope, parse).ok()?.join().ok()
    })
}

/// False where it cannot be told.
pub(crate) fn is_malformed(text: &str) -> bool {
    let parse = || Parser::new().enable_optional_syntax(true).max_recursion_depth(256).parse(text).is_err();
    text.len() <= MAX_RULE_BYTES && on_large_stack(parse).unwrap_or(false)
}

/// One rule of `x-kubernetes-validations`, with as much of its schema as gives `self` its types.
pub(crate) struct Rule(Result<CompiledSchema, &'static str>);

pub(crate) enum Outcome {
    Holds,
    /// With the rule's message.
    Fails(String),
    /// It stopped at an error that a server has too.
    Breaks(String),
    NotRun(&'static str),
}

impl Rule {
    /// `types` is a schema without rules.
    pub(crate) fn new(rule: &Value, mut types: Map<String, Value>) -> Self {
        if ["rule", "messageExpression"]
            .iter()
            .any(|key| rule[key].as_str().is_some_and(|it| it.len() > MAX_RULE_BYTES))
        {
            return Self(Err("it is longer than 8 KiB"));
        }
        types.insert("x-kubernetes-validations".into(), [rule.clone()].into());
        let compile = || {
            let schema = kube_cel::compile_schema(&types.into());
            let is_deep = programs(&schema).any(|program| work::depth(program.expression()) > MAX_RULE_DEPTH);
            if is_deep { Err("it nests more than 48 levels") } else { Ok(schema) }
        };
        Self(on_large_stack(compile).unwrap_or(Err(UNSUPPORTED)))
    }

    pub(crate) fn run(&self, value: &Value, budget: &Budget) -> Outcome {
        let schema = match &self.0 {
            Ok(schema) => schema,
            Err(reason) => return Outcome::NotRun(reason),
        };
        if schema
            .validations
            .iter()
            .flatten()
            .any(|it| it.is_transition_rule && it.rule.optional_old_self != Some(true))
        {
            return Outcome::Holds;
        }
        if !programs(schema).all(|program| budget.covers(program.expression(), value)) {
            return Outcome::NotRun("it could take too long on a value of this size");
        }
        match catch_unwind(AssertUnwindSafe(|| kube_cel::validate_compiled(schema, value, None))) {
            Ok(Ok(())) => Outcome::Holds,
            Ok(Err(errors)) => errors.into_iter().next().map_or(Outcome::Holds, outcome),
            Err(_) => Outcome::NotRun(UNSUPPORTED),
        }
    }
}

const UNSUPPORTED: &str = "the CEL engine here lacks something that it uses";

fn programs(schema: &CompiledSchema) -> impl Iterator<Item = &Program> {
    schema.validations.iter().flatten().flat_map(|it| [&it.program].into_iter().chain(&it.message_program))
}

fn outcome(error: ValidationError) -> Outcome {
    let cause = std::error::Error::source(&error).and_then(|source| source.downcast_ref());
    match (&error.kind, cause) {
        (ErrorKind::ValidationFailure, _) => Outcome::Fails(error.message),
        (_, Some(ExecutionError::NoSuchKey(key))) => Outcome::Breaks(format!("a rule reads {key:?}, which is not set")),
        (_, Some(ExecutionError::IndexOutOfBounds(_))) => Outcome::Breaks("a rule reads past the end of a list".into()),
        (_, Some(ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_))) => {
            Outcome::Breaks("a rule divides by zero".into())
        }
        _ => Outcome::NotRun(UNSUPPORTED),
    }
}
