use k8s_types::json;
use k8s_types::patch::edit::Editor;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// RFC 6902, written apart from the library's so that it checks the editor's patches.
pub fn apply(mut document: Value, patch: &Value) -> Value {
    fn parent<'a>(document: &'a mut Value, pointer: &Value) -> (&'a mut Value, String) {
        let (parent, last) = pointer.as_str().unwrap().rsplit_once('/').unwrap();
        (document.pointer_mut(parent).unwrap(), last.replace("~1", "/").replace("~0", "~"))
    }
    fn remove(document: &mut Value, pointer: &Value) -> Value {
        match parent(document, pointer) {
            (Value::Array(items), index) => items.remove(index.parse().unwrap()),
            (object, key) => object.as_object_mut().unwrap().remove(&key).unwrap(),
        }
    }
    fn add(document: &mut Value, pointer: &Value, value: Value) {
        match parent(document, pointer) {
            (Value::Array(items), index) => items.insert(index.parse().unwrap(), value),
            (object, key) => assert!(object.as_object_mut().unwrap().insert(key, value).is_none()),
        }
    }
    for step in patch.as_array().unwrap() {
        let (path, value) = (&step["path"], step["value"].clone());
        match step["op"].as_str().unwrap() {
            "add" => add(&mut document, path, value),
            "remove" => drop(remove(&mut document, path)),
            "replace" => *document.pointer_mut(path.as_str().unwrap()).unwrap() = value,
            "move" => {
                let value = remove(&mut document, &step["from"]);
                add(&mut document, path, value);
            }
            other => panic!("unexpected operation {other}"),
        }
    }
    document
}

/// The edited text and the patch, which are checked to agree with each other.
pub fn edit<T>(text: &str, change: impl FnOnce(&mut T)) -> (String, Value)
where
    T: Serialize + DeserializeOwned + 'static,
{
    let mut editor = Editor::<T>::from_slice(text.as_bytes()).unwrap();
    change(&mut editor);
    let (edited, patch) = (String::from_utf8(editor.to_json().unwrap()).unwrap(), editor.to_patch().unwrap());
    assert_eq!(apply(json::from_str(text).unwrap(), patch.as_value()), json::from_str::<Value>(&edited).unwrap());
    (edited, patch.as_value().clone())
}

pub fn capture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/captures/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
