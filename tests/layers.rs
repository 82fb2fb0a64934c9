//! Imports point down the layers, pass through no public re-export, and close no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

const LAYERS: [&str; 9] = ["syntax", "values", "schema", "codecs", "messages", "objects", "patch", "server", "helpers"];

type Names = Vec<String>;

/// Every module of a tree of sources, and every path in it that starts with `crate`, `$crate` or `super`.
#[derive(Default)]
struct Sources {
    modules: BTreeSet<Names>,
    /// The module that has the path, and the path from the crate's root.
    paths: BTreeSet<(Names, Names)>,
    /// What a module offers under its own name, with the module in it that has it.
    offered: BTreeMap<Names, Names>,
    generated_files: usize,
}

fn with(names: &[String], last: impl ToString) -> Names {
    [names, &[last.to_string()]].concat()
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

fn strings(tokens: TokenStream) -> Vec<String> {
    let each = tokens.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) => strings(group.stream()),
        TokenTree::Literal(text) => vec![text.to_string().trim_matches('"').to_owned()],
        _ => Vec::new(),
    });
    each.collect()
}

fn words(token: &TokenTree) -> Vec<String> {
    token.to_string().split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect()
}

impl Sources {
    fn has(&self, module: &[String], inner: impl ToString) -> bool {
        self.modules.contains(&with(module, inner))
    }

    fn read_file(&mut self, file: &Path, module: &[String]) {
        let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let is_folder = ["mod.rs", "lib.rs"].iter().any(|name| file.ends_with(name));
        let folder = if is_folder { file.parent().unwrap().to_owned() } else { file.with_extension("") };
        self.read(text.parse().unwrap(), module, &folder);
    }

    fn read(&mut self, tokens: TokenStream, module: &[String], folder: &Path) {
        self.modules.insert(module.to_vec());
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (TokenTree::Group(group), _) => {
                    self.read(group.stream(), module, folder);
                    after
                }
                (_, [TokenTree::Group(_), after @ ..]) if is(Some(first), "pub") => after,
                (_, [TokenTree::Ident(name), body, after @ ..]) if is(Some(first), "mod") => {
                    let (module, folder) = (with(module, name), folder.join(name.to_string()));
                    match body {
                        TokenTree::Group(body) => self.read(body.stream(), &module, &folder),
                        _ if folder.is_dir() => self.read_file(&folder.join("mod.rs"), &module),
                        _ => self.read_file(&folder.with_extension("rs"), &module),
                    }
                    after
                }
                (_, [TokenTree::Ident(inner), ..]) if is(Some(first), "use") && self.has(module, inner) => {
                    let (line, after) = after.split_at(after.iter().take_while(|token| !is(Some(token), ";")).count());
                    for name in line.last().map(words).unwrap_or_default() {
                        self.offered.insert(with(module, name), with(module, inner));
                    }
                    after
                }
                // What the generator quotes is read where the library includes it.
                (_, [_, TokenTree::Group(_), after @ ..]) if is(Some(first), "quote") => after,
                (_, [_, TokenTree::Group(arguments), after @ ..]) if is(Some(first), "include") => {
                    let [variable, name] = &strings(arguments.stream())[..] else { panic!("{arguments}") };
                    assert_eq!(variable, "OUT_DIR");
                    self.generated_files += 1;
                    self.read_file(Path::new(&format!("{}{name}", env!("OUT_DIR"))), module);
                    after
                }
                _ if (is(Some(first), "crate") || is(Some(first), "super")) && is(after.first(), ":") => {
                    self.read_path(rest, module.to_vec(), module)
                }
                _ => after,
            };
        }
    }

    /// Returns what follows the path.
    fn read_path<'a>(&mut self, mut tokens: &'a [TokenTree], mut path: Names, module: &[String]) -> &'a [TokenTree] {
        while let [first, after @ ..] = tokens {
            match first {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    for branch in Vec::from_iter(group.stream()).split(|token| is(Some(token), ",")) {
                        if !branch.is_empty() {
                            self.read_path(branch, path.clone(), module);
                        }
                    }
                    return after;
                }
                _ if is(Some(first), "crate") => path.clear(),
                _ if is(Some(first), "super") => _ = path.pop(),
                _ if is(Some(first), "self") => {}
                _ => path.push(first.to_string()),
            }
            if !(is(after.first(), ":") && is(after.get(1), ":")) {
                tokens = after;
                break;
            }
            tokens = &after[2..];
        }
        self.paths.insert((module.to_vec(), path));
        tokens
    }

    /// What is outside the layers only gives things their public paths.
    fn faults(&self, layers: &[&str]) -> Vec<String> {
        let level = |names: &Names| layers.iter().position(|layer| names.first().is_some_and(|first| first == layer));
        let (mut faults, mut uses) = (Vec::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for (from, to) in self.paths.iter().filter(|(from, _)| level(from).is_some()) {
            // Generated code takes all that a lower layer offers.
            if level(to) < level(from) && level(to).is_some() && to[1..] == ["*"] {
                continue;
            }
            let used = to.get(..2).map(|used| self.offered.get(used).map_or(used, Vec::as_slice));
            let used = used.filter(|used| level(to).is_some() && self.modules.contains(*used));
            match (used, from.get(..2)) {
                (None, _) => faults.push(format!("{} reaches {} by a re-export", from.join("::"), to.join("::"))),
                _ if level(to) > level(from) => {
                    faults.push(format!("{} points up to {}", from.join("::"), to.join("::")))
                }
                (Some(used), Some(user)) if used != user => _ = uses.entry(user).or_default().insert(used),
                _ => {}
            }
        }
        // What is left when nothing more can go is a circle, or lies between two.
        while let Some(module) = uses.keys().copied().find(|module| {
            uses[module].iter().all(|used| !uses.contains_key(used)) || uses.values().all(|used| !used.contains(module))
        }) {
            uses.remove(module);
        }
        for (user, used) in &uses {
            let used = used.iter().filter(|used| uses.contains_key(*used));
            faults.extend(used.map(|used| format!("{} closes a circle with {}", user.join("::"), used.join("::"))));
        }
        faults
    }
}

fn sources(file: &str, module: &[String]) -> Sources {
    let mut sources = Sources::default();
    sources.read_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join(file), module);
    sources
}

#[test]
fn the_library_keeps_to_its_layers() {
    let library = sources("src/lib.rs", &[]);
    assert!(library.generated_files > 10 && library.paths.len() > 1000);
    assert_eq!(library.faults(&LAYERS), [""; 0]);
    let top =
        library.modules.iter().filter_map(|module| module.first()).filter(|name| !LAYERS.contains(&name.as_str()));
    assert_eq!(
        BTreeSet::from_iter(top.map(String::as_str)),
        ["api", "custom", "json", "literal", "manual", "prelude", "protobuf"].into()
    );
}

#[test]
fn the_generator_has_no_circle() {
    let generator = sources("codegen/mod.rs", &["codegen".into()]);
    assert!(generator.paths.len() > 30);
    assert_eq!(generator.faults(&["codegen"]), [""; 0]);
}

#[test]
fn each_kind_of_fault_is_found() {
    let faults = |a: &str, b: &str| {
        let text = format!(
            "mod low {{ mod a {{ {a} }} mod b {{ mod child {{ {b} }} }} use b::Offered; }} mod high {{ mod c {{}} }}"
        );
        let mut sources = Sources::default();
        sources.read(text.parse().unwrap(), &[], Path::new(""));
        sources.faults(&["low", "high"])
    };
    assert_eq!(faults("use super::b::B; pub(in crate::low) struct A;", "use super::B;"), [""; 0]);
    assert_eq!(faults("macro_rules! m { () => { $crate::high::c::C } }", ""), ["low::a points up to high::c::C"]);
    assert_eq!(faults("use crate::{low::b::B, Error};", ""), ["low::a reaches Error by a re-export"]);
    assert_eq!(faults("fn f(_: Vec<super::B>) {}", ""), ["low::a reaches low::B by a re-export"]);
    assert_eq!(faults("use crate::low::Offered;", ""), [""; 0]);
    assert_eq!(faults("use crate::low::Offered;", "use crate::low::a::A;").len(), 2);
    assert_eq!(
        faults("use super::b::{self, B};", "use super::super::a::A;"),
        ["low::a closes a circle with low::b", "low::b closes a circle with low::a"]
    );
}
