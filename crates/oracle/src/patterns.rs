//! Texts that match a pattern.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

pub(crate) fn sample(pattern: &str, rng: &mut Rng) -> Option<String> {
    Some(of(&regex_syntax::parse(pattern).ok()?, rng))
}

fn of(part: &Hir, rng: &mut Rng) -> String {
    match part.kind() {
        HirKind::Literal(text) => String::from_utf8_lossy(&text.0).into(),
        HirKind::Class(Class::Unicode(class)) => {
            let is_member = |it: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(it));
            rng.choice(Vec::from_iter(('!'..='z').filter(is_member))).into_iter().collect()
        }
        HirKind::Repetition(it) => {
            (0..rng.u32(it.min..=it.max.unwrap_or(u32::MAX).min(it.min + 2))).map(|_| of(&it.sub, rng)).collect()
        }
        HirKind::Capture(it) => of(&it.sub, rng),
        HirKind::Concat(parts) => parts.iter().map(|it| of(it, rng)).collect(),
        HirKind::Alternation(parts) => of(&parts[rng.usize(..parts.len())], rng),
        _ => String::new(),
    }
}
