//! Users' CEL, on the `cel` crate, with the values and the functions that a server has.

mod check;
mod functions;
mod meter;
mod program;
mod signatures;
mod values;

use cel::common::types::CelOptional;
use cel::{ExecutionError, Value as Answer};
pub(crate) use check::{Type, check};
use k8s_types::server::Schema;
use program::Program;
use serde_json::Value;
use values::Boxed;

use crate::budget::Budget;

pub(crate) enum Outcome {
    Holds,
    /// With the rule's message.
    Fails(String),
    /// It stopped at an error that a server has too.
    Breaks(String),
    NotRun(&'static str),
}

/// What the rules at one place of an object see.
pub(crate) struct Subject {
    new: Boxed,
    old: Option<Boxed>,
}

impl Subject {
    /// `None` if the budget does not cover it.
    pub(crate) fn new(schema: Schema<'_>, new: &Value, old: Option<&Value>, budget: &Budget) -> Option<Self> {
        let convert = |value: &Value| Some(values::of(schema, value)).filter(|it| budget.pays(values::weight(&**it)));
        (budget.left() > 0).then_some(())?;
        Some(Self { new: convert(new)?, old: if let Some(old) = old { Some(convert(old)?) } else { None } })
    }

    /// Runs an item of `x-kubernetes-validations`. `is_kept` says that an update has left the value as it was.
    pub(crate) fn run(&self, written: &Value, is_kept: bool, budget: &Budget) -> Outcome {
        let text = |name: &str| written[name].as_str().unwrap_or_default().trim();
        let program = match Program::of(text("rule")) {
            Ok(program) => program,
            Err(refusal) => return Outcome::NotRun(refusal.why_not_run()),
        };
        let is_optional = written["optionalOldSelf"] == true;
        if program.reads_old && self.old.is_none() && !is_optional {
            return Outcome::Holds;
        }
        match self.evaluate(&program, is_optional, budget) {
            (_, Some(doubt)) => Outcome::NotRun(doubt),
            (Ok(Answer::Bool(true)), _) => Outcome::Holds,
            (Ok(Answer::Bool(false)), _) if is_kept && !program.reads_old => Outcome::Holds,
            (Ok(Answer::Bool(false)), _) => Outcome::Fails(match self.message(text("messageExpression"), budget) {
                Some(message) => message,
                None if text("message").is_empty() => format!("failed rule: {}", text("rule")),
                None => text("message").into(),
            }),
            (Ok(_), _) => Outcome::NotRun("it gives no boolean"),
            (Err(error), _) => blame(error),
        }
    }

    fn message(&self, expression: &str, budget: &Budget) -> Option<String> {
        let program = Program::of(Some(expression).filter(|it| !it.is_empty())?).ok()?;
        let (Ok(Answer::String(message)), _) = self.evaluate(&program, false, budget) else { return None };
        let message = message.trim();
        ((1..=5 << 10).contains(&message.len()) && !message.contains(['\n', '\r'])).then(|| message.into())
    }

    fn evaluate(&self, program: &Program, is_optional: bool, budget: &Budget) -> meter::Metered {
        let mut context = cel::Context::with_env(functions::environment().clone());
        context.add_variable_as_val("self", self.new.clone());
        match self.old.as_ref().filter(|_| program.reads_old).cloned() {
            old if is_optional => context.add_variable_as_val("oldSelf", Box::new(CelOptional::from(old))),
            Some(old) => context.add_variable_as_val("oldSelf", old),
            None => {}
        }
        let is_spent = || meter::pay(program.steps).is_err();
        let mut context: cel::Context<'_, '_> = context;
        context.set_interrupt(&is_spent);
        meter::run(budget, program.steps, || program::with_stack(program.depth, || context.resolve(&program.runnable)))
    }
}

/// The engine's own messages quote values, and a server's errors do too, but ours are meant for logs.
fn blame(error: ExecutionError) -> Outcome {
    Outcome::Breaks(match error {
        ExecutionError::UndeclaredReference(_) => return Outcome::NotRun("it has a name that is not known here"),
        ExecutionError::InternalError(_) => return Outcome::NotRun("the engine failed on it"),
        ExecutionError::NoSuchKey(key) => format!("a rule reads {key:?}, which is not set"),
        ExecutionError::IndexOutOfBounds(_) => "a rule reads past the end of a list".into(),
        ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => "a rule divides by zero".into(),
        ExecutionError::Overflow(..) => "a rule's arithmetic overflows".into(),
        ExecutionError::FunctionError { function, .. } => format!("a rule's `{function}` cannot take this value"),
        ExecutionError::DuplicateKey(_) => "a rule makes a map that has a key twice".into(),
        _ => "a rule meets a value of the wrong type".into(),
    })
}
