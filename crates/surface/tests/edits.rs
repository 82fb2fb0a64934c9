//! Edits a small crate, and looks at what the check says.

use std::path::{Path, PathBuf};
use std::process::Command;

const MANIFEST: &str = r#"
[package]
name = "k8s-types"
edition = "2024"
[workspace]
[features]
apps = ["core"]
core = []
removed = []
views = []
yaml = []
"#;
const INDEX: &str = "file\tpackage\tmodule\tversion\tfeature\ttier\napps.proto\t\tapps\tv1\tapps\tstable\n";
const PROTO: &str = "message Job {\n}\n";

const RELEASED: &str = r#"
pub mod api {
    pub mod apps {
        pub mod v1 {
            pub use crate::Size;
            #[derive(Clone)]
            pub struct Job { pub size: Size, pub name: String }
            impl Job { pub const DONE: &str = "Done"; }
            impl crate::reflect::Reflect for Job {}
            pub struct JobView<'a>(&'a [u8]);
            impl JobView<'_> { pub fn size(&self) -> Result<Size, crate::Error> { Err(crate::Error) } }
        }
    }
}
mod reflect { pub trait Reflect: Send {} }
pub trait Message: reflect::Reflect {}
impl<T: reflect::Reflect> Message for T {}
pub struct Error;
#[derive(Clone)]
pub struct Size(i64);
#[cfg(feature = "yaml")]
impl Size { pub fn parse<T: Clone>(text: T) -> Size { Size(0) } }
pub enum Format { Json }
"#;

const REARRANGED: &str = r#"
mod values {
    #[derive(Clone)]
    pub struct Amount(pub(crate) i64);
    pub struct Error;
    pub enum Format { Json }
}
#[cfg(any(feature = "yaml", all(feature = "yaml", not(test))))]
mod text {
    impl crate::Size { pub fn parse<T>(source: T) -> Self where T: Clone { Self(0) } }
}
mod layers {
    #[doc(hidden)]
    pub trait Access: Base {}
    pub trait Base: Send {}
    pub trait Message: Access {}
    impl<T: Access> Message for T {}
    pub mod structs {
        #[derive(Clone)]
        pub struct Job { pub name: String, pub size: crate::values::Amount }
        impl Job { pub const DONE: &'static str = "Done"; fn private() {} }
        impl super::Base for Job {}
        impl super::Access for Job {}
    }
    #[cfg(feature = "views")]
    pub mod views {
        pub struct JobView<'a>(&'a [u8]);
        impl<'a> JobView<'a> { pub fn size(&self) -> Result<crate::Size, crate::Error> { Err(crate::Error) } }
    }
}
pub mod api {
    #[cfg(feature = "apps")]
    pub mod apps {
        pub mod v1 {
            pub use crate::layers::structs::*;
            #[cfg(feature = "views")]
            pub use crate::layers::views::JobView;
            pub use crate::Size;
        }
    }
}
pub use layers::Message;
pub use values::{Amount as Size, Error, Format};
"#;

/// A crate whose listing was written from `RELEASED`.
struct Toy(PathBuf);

impl Toy {
    fn new(name: &str) -> Self {
        let toy = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        for folder in ["api", "proto", "src"] {
            std::fs::create_dir_all(toy.0.join(folder)).unwrap();
        }
        std::fs::write(toy.0.join("api/k8s-types.txt"), "").unwrap();
        toy.run("--write", RELEASED, ("", ""));
        toy
    }

    /// Makes the edit in whichever file has its text, and returns the reported facts.
    fn run(&self, mode: &str, source: &str, (old, new): (&str, &str)) -> Vec<String> {
        let files =
            [("Cargo.toml", MANIFEST), ("proto/index.tsv", INDEX), ("proto/apps.proto", PROTO), ("src/lib.rs", source)];
        assert!(files.iter().any(|(_, text)| text.contains(old)), "no file has {old:?}");
        for (path, text) in files {
            std::fs::write(self.0.join(path), text.replace(old, new)).unwrap();
        }
        let mut rustdoc = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/rustdoc-json"));
        rustdoc.args(["src/lib.rs", "--crate-name", "k8s_types", "--edition=2024", "--out-dir=."]);
        rustdoc.args(["apps", "core", "removed", "views", "yaml"].map(|name| format!("--cfg=feature={name:?}")));
        assert!(rustdoc.current_dir(&self.0).status().unwrap().success());

        let output = Command::new(env!("CARGO_BIN_EXE_surface"))
            .args([mode, ".", "k8s-types"])
            .current_dir(&self.0)
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        let report = String::from_utf8(output.stdout).unwrap();
        let facts: Vec<_> = report.lines().filter(|line| line.starts_with(['-', '+'])).map(str::to_owned).collect();
        assert_eq!(output.status.success(), facts.is_empty(), "{report}");
        facts
    }
}

#[test]
fn moving_and_renaming_private_parts_is_no_change() {
    assert_eq!(Toy::new("moves").run("--check", REARRANGED, ("", "")), [""; 0]);
}

#[test]
fn a_break_is_reported_as_a_fact_that_is_gone() {
    let toy = Toy::new("breaks");
    for (old, new, gone) in [
        ("pub use crate::Size;", "use crate::Size;", "api::apps::v1::Size: use Size @apps"),
        ("pub name: String", "name: String", "api::apps::v1::Job.name: String"),
        ("pub size: Size", "pub size: Option<Size>", "api::apps::v1::Job.size: Size"),
        ("\"Done\"", "\"Over\"", "api::apps::v1::Job::DONE: const = \"Done\""),
        ("Result<Size,", "Result<i64,", "api::apps::v1::JobView: .size() Size"),
        ("impl crate::reflect::Reflect for Job {}", "", "api::apps::v1::Job: impl Message"),
        ("Size(i64)", "Size(std::cell::Cell<i64>)", "api::apps::v1::Job: impl Sync"),
        ("Reflect: Send", "Reflect", "Message: is Send"),
        ("{ Json }", "{ Json, Yaml }", "Format: only {Json}"),
        ("feature = \"yaml\"", "feature = \"views\"", "Size::parse: fn<T>(T) -> Self where T: Clone @yaml"),
        ("apps\tstable", "apps\tremoved", "api::apps::v1::JobView: struct<'a> @apps+views"),
        ("apps = [\"core\"]", "apps = []", "@apps: enables core"),
    ] {
        let facts = toy.run("--check", RELEASED, (old, new));
        assert!(facts.contains(&format!("- {gone}")), "{old} -> {new} gave {facts:#?}");
    }
}

#[test]
fn an_addition_takes_nothing_away() {
    let toy = Toy::new("additions");
    for (old, new, added) in [
        ("pub struct Error;", "#[derive(Debug)] pub struct Error;", "+ Error: impl Debug"),
        ("pub struct Error;", "pub struct Error; pub use api::apps::v1::Job;", "+ Job: use api::apps::v1::Job"),
    ] {
        let facts = toy.run("--check", RELEASED, (old, new));
        assert!(facts.iter().any(|fact| fact.starts_with(added)), "{facts:#?}");
        assert!(facts.iter().all(|fact| fact.starts_with('+')), "{facts:#?}");
    }
}
