use k8s_types::yaml::{Document, Documents};
use k8s_types::{AnyObject, Error, Location};

pub fn documents(text: &str) -> Vec<Document> {
    Documents::new(text.as_bytes()).collect::<Result<_, _>>().unwrap()
}

/// Every object of a stream, with its lists flattened.
pub fn objects(input: impl AsRef<[u8]>) -> Vec<Result<AnyObject, Error>> {
    Documents::new(input.as_ref()).flatten_lists().map(|document| document?.decode()).collect()
}

/// `document:line:column path`.
pub fn place(location: &Location) -> String {
    let (line, column) = (location.line().unwrap(), location.column().unwrap());
    format!("{}:{line}:{column} {}", location.document().unwrap_or(1), location.path()).trim_end().into()
}

/// `Kind/name` for each object, and the place of each error.
pub fn summary(input: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |outcome: Result<AnyObject, Error>| match outcome {
        Ok(object) => format!("{}/{}", object.kind(), object.metadata().unwrap().name),
        Err(error) => place(error.location().unwrap()),
    };
    objects(input).into_iter().map(describe).collect()
}
