//! Go's regular expressions, for a schema's `pattern` and for CEL.
//!
//! A class such as `\pL` takes megabytes once it is repeated. So each class is cut down to the characters that the text
//! can have: ASCII, which is compiled once and kept, or else those of the one text.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex_automata::meta::{Config, Regex};
use regex_syntax::hir::{Capture, Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition};

const MAX_BYTES: usize = 16 << 10;
const MAX_COMPILED_BYTES: usize = 2 << 20;
/// What a search may build up, for each pattern and thread.
const SEARCH_BYTES: usize = 32 << 10;
const CACHE_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Unusable {
    /// It has syntax that is not known here, or is past a limit.
    Here,
}

pub(crate) type Compiled = Result<Arc<Regex>, Unusable>;

#[derive(Default)]
struct Cache {
    patterns: HashMap<String, Compiled>,
    bytes: usize,
}

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

/// The pattern, for searching this text only.
pub(crate) fn for_text(pattern: &str, text: &str) -> Compiled {
    if !text.is_ascii() {
        return compile(pattern, text);
    }
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = cache().patterns.get(pattern) {
        return known.clone();
    }
    let compiled = compile(pattern, "");
    let bytes = pattern.len() + SEARCH_BYTES + compiled.as_ref().map_or(0, |it| it.memory_usage());
    let mut cache = cache();
    if cache.bytes + bytes > CACHE_BYTES {
        *cache = Cache::default();
    }
    cache.bytes += bytes;
    cache.patterns.insert(pattern.into(), compiled.clone());
    compiled
}

/// The work of [`for_text`] and a search, in the units of a budget. It does not depend on what is in the cache.
pub(crate) fn cost(pattern: &str, text: &str) -> f64 {
    let compiling = if text.is_ascii() { 0 } else { 100_000 };
    (compiling + text.len() * pattern.len()) as f64
}

fn compile(pattern: &str, text: &str) -> Compiled {
    if pattern.len() > MAX_BYTES {
        return Err(Unusable::Here);
    }
    let whole = regex_syntax::parse(&translate(pattern)).map_err(|_| Unusable::Here)?;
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

/// Go's classes are ASCII, and it reads as text several things that are syntax here.
fn translate(pattern: &str) -> String {
    let (mut out, mut rest, mut in_class) = (String::new(), pattern, false);
    while let Some(first) = rest.chars().next() {
        let second = rest[first.len_utf8()..].chars().next();
        let up_to = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let (length, text): (usize, Option<&str>) = match (first, second) {
            ('\\', Some('d')) => (2, Some("[0-9]")),
            ('\\', Some('D')) => (2, Some("[^0-9]")),
            ('\\', Some('w')) => (2, Some("[0-9A-Za-z_]")),
            ('\\', Some('W')) => (2, Some("[^0-9A-Za-z_]")),
            ('\\', Some('s')) => (2, Some(r"[\t\n\f\r ]")),
            ('\\', Some('S')) => (2, Some(r"[^\t\n\f\r ]")),
            ('\\', Some('b')) => (2, Some(r"(?-u:\b)")),
            ('\\', Some('<')) => (2, Some("<")),
            ('\\', Some('>')) => (2, Some(">")),
            ('\\', Some('p' | 'P' | 'x')) if rest[2..].starts_with('{') => (up_to("}"), None),
            ('\\', Some(other)) => (1 + other.len_utf8(), None),
            ('[', Some(':')) if in_class && rest.contains(":]") => (up_to(":]"), None),
            ('[', _) if in_class => (1, Some(r"\[")),
            ('[', _) => {
                in_class = true;
                // A bracket at the start is a member.
                (["[^]", "[]"].iter().find(|start| rest.starts_with(**start)).map_or(1, |start| start.len()), None)
            }
            ('&', _) if in_class => (1, Some(r"\&")),
            ('~', _) if in_class => (1, Some(r"\~")),
            ('-', Some('-')) if in_class => (2, Some(r"-\-")),
            ('{', _) if !crate::syntax::fits!(rest, r"^\{[0-9]+(,[0-9]*)?\}") => (1, Some(r"\{")),
            _ => {
                in_class &= first != ']';
                (first.len_utf8(), None)
            }
        };
        out.push_str(text.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    out
}
