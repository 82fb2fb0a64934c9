//! Go's regular expressions, for a schema's `pattern` and for CEL.
//!
//! A class such as `\pL` takes megabytes once it is repeated. So each class is cut down to the characters that the text
//! can have: ASCII, which is compiled once and kept, or else those of the one text.

mod translate;

use std::sync::Arc;

use regex_automata::meta::{Config, Regex};
use regex_syntax::hir::{Capture, Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition};

use crate::memo::Memo;

const MAX_BYTES: usize = 16 << 10;
const MAX_COMPILED_BYTES: usize = 2 << 20;
/// What a search may build up, for each pattern and thread.
const SEARCH_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unusable {
    /// Go refuses it.
    Malformed,
    /// It has syntax that is not known here, or is past a limit.
    Here,
}

pub(crate) type Compiled = Result<Arc<Regex>, Unusable>;

/// The pattern, for searching this text only, and the steps that this takes whether or not it was kept.
pub(crate) fn for_text(pattern: &str, text: &str) -> (Compiled, usize) {
    static KEPT: Memo<Compiled> = Memo::new();
    let size = |compiled: &Compiled| compiled.as_ref().map_or(0, |it| it.memory_usage());
    let keep = || {
        let compiled = compile(pattern, "");
        (compiled.clone(), SEARCH_BYTES + size(&compiled))
    };
    let compiled = if text.is_ascii() { KEPT.get(pattern, keep) } else { compile(pattern, text) };
    let searching = (text.len() + 40) * (pattern.len() + size(&compiled).saturating_sub(4096) / 128) / 40;
    (compiled, searching + if text.is_ascii() { 0 } else { 1000 + text.len() })
}

fn compile(pattern: &str, text: &str) -> Compiled {
    use regex_syntax::Error::Parse;
    use regex_syntax::ast::ErrorKind::*;
    if pattern.len() > MAX_BYTES {
        return Err(Unusable::Here);
    }
    let translated = translate::translate(pattern).ok_or(Unusable::Malformed)?;
    let whole = regex_syntax::parse(&translated).map_err(|error| match error {
        Parse(error) => match error.kind() {
            GroupUnclosed | GroupUnopened | ClassRangeInvalid | RepetitionCountInvalid => Unusable::Malformed,
            // Go lets a repetition follow flags.
            RepetitionMissing if !pattern.contains("(?") => Unusable::Malformed,
            _ => Unusable::Here,
        },
        _ => Unusable::Here,
    })?;
    let others = text.chars().filter(|it| !it.is_ascii()).map(|it| ClassUnicodeRange::new(it, it));
    let alphabet = ClassUnicode::new(others.chain([ClassUnicodeRange::new('\0', '\x7f')]));
    let config = Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES)).hybrid_cache_capacity(SEARCH_BYTES);
    let built =
        Regex::builder().configure(config.dfa(false).onepass(false)).build_from_hir(&narrowed(whole, &alphabet));
    built.map(Arc::new).map_err(|_| Unusable::Here)
}

fn narrowed(part: Hir, alphabet: &ClassUnicode) -> Hir {
    let all = |parts: Vec<Hir>| parts.into_iter().map(|it| narrowed(it, alphabet)).collect();
    match part.into_kind() {
        HirKind::Class(Class::Unicode(mut class)) => {
            class.intersect(alphabet);
            Hir::class(Class::Unicode(class))
        }
        HirKind::Repetition(it) => Hir::repetition(Repetition { sub: narrowed(*it.sub, alphabet).into(), ..it }),
        HirKind::Capture(Capture { sub, .. }) => narrowed(*sub, alphabet),
        HirKind::Concat(parts) => Hir::concat(all(parts)),
        HirKind::Alternation(parts) => Hir::alternation(all(parts)),
        HirKind::Class(bytes) => Hir::class(bytes),
        HirKind::Literal(text) => Hir::literal(text.0),
        HirKind::Look(look) => Hir::look(look),
        HirKind::Empty => Hir::empty(),
    }
}
