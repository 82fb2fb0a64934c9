use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

pub const BINARY: &str = env!("CARGO_BIN_EXE_k8s-types");

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    /// The output of a run that had nothing to complain of.
    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        assert_eq!((self.code, &*self.stderr), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    pub fn text(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    /// The messages of a run that refused its input and wrote nothing.
    #[track_caller]
    pub fn errors(self) -> String {
        assert_eq!((self.code, self.stdout.len()), (Some(1), 0), "{}", self.stderr);
        self.stderr
    }

    #[track_caller]
    pub fn assert_refused(self, words: &str) {
        let errors = self.errors();
        assert!(errors.contains(words), "{errors}");
    }

    /// The messages of a run that succeeded.
    #[track_caller]
    pub fn warnings(&self) -> &str {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        &self.stderr
    }
}

pub fn feed(command: &mut Command, input: &[u8]) -> Outcome {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The command may end without reading all of it.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    Outcome { code: output.status.code(), stdout: output.stdout, stderr: String::from_utf8(output.stderr).unwrap() }
}

pub fn captures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/captures")
}

pub fn capture(name: &str) -> Vec<u8> {
    std::fs::read(captures().join(name)).unwrap()
}

/// Runs among the captures. `arguments` are split at spaces.
pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
    run_in(&captures(), arguments, input.as_ref())
}

fn run_in(folder: &Path, arguments: &str, input: &[u8]) -> Outcome {
    feed(Command::new(BINARY).args(arguments.split_whitespace()).current_dir(folder), input)
}

/// Files that last as long as a test.
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("command-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        for (name, text) in files {
            let path = folder.0.join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        folder
    }

    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        run_in(&self.0, arguments, input.as_ref())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

/// A length-delimited protobuf field.
pub fn field(number: u32, contents: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    k8s_types::prost::encode_length_delimiter((number << 3 | 2) as usize, &mut bytes).unwrap();
    k8s_types::prost::encode_length_delimiter(contents.len(), &mut bytes).unwrap();
    [&bytes, contents].concat()
}

pub fn envelope(api_version: &str, kind: &str, message: &[u8]) -> Vec<u8> {
    let type_meta = [field(1, api_version.as_bytes()), field(2, kind.as_bytes())].concat();
    [b"k8s\0".to_vec(), field(1, &type_meta), field(2, message)].concat()
}
