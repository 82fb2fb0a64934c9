//! Two documents, a line each. The second is taken both as a patch of the first and as its modified form.

use k8s_types::patch::edit::Editor;
use k8s_types::patch::{self, Patch, PatchError, PatchType, strategic};
use k8s_types::{AnyObject, DynamicObject, HasMetadata, json};
use serde_json::{Value, json};

use crate::support::{cases, files, halves, loosened, read_back};

const TYPES: [PatchType; 3] = [PatchType::Strategic, PatchType::Merge, PatchType::Json];

pub fn seeds() -> Vec<Vec<u8>> {
    let mut pairs = Vec::new();
    for case in cases("smp") {
        let with_kind = |document: &Value| {
            let mut members = document.as_object()?.clone();
            members.insert("apiVersion".into(), json!(if case["kind"] == "Deployment" { "apps/v1" } else { "v1" }));
            members.insert("kind".into(), case["kind"].clone());
            Some(Value::from(members))
        };
        let Some(original) = with_kind(&case["original"]) else { continue };
        pairs.push([original.clone(), case["patch"].clone()]);
        if let Some(modified) = with_kind(&case["modified"]).or_else(|| with_kind(&case["result"])) {
            pairs.push([
                original.clone(),
                patch::diff_values(PatchType::Json, &original, &modified).unwrap().into_value(),
            ]);
            pairs.push([original, modified]);
        }
    }
    let steps = json!([
        {"op": "copy", "from": "/metadata", "path": "/a~1b"},
        {"op": "move", "from": "/a~1b", "path": "/c"},
        {"op": "test", "path": "/apiVersion", "value": "v1"},
    ]);
    for text in files(&["json"]).iter().filter(|text| text.len() < 2000) {
        let object: Value = json::from_slice(text).unwrap();
        pairs.extend([[object.clone(), steps.clone()], [object.clone(), object]]);
    }
    pairs.iter().map(|[first, second]| format!("{first}\n{second}").into()).collect()
}

pub fn check(input: &[u8]) -> bool {
    let (first, second) = halves(input);
    let from_text = TYPES.map(|patch_type| patch::diff_slices(patch_type, first, second));
    let (Ok(a), Ok(b)) = (json::from_slice::<Value>(first), json::from_slice::<Value>(second)) else { return false };
    let objects = [first, second].map(stored_object);
    // A diff can take its schema from either document, but applying has only the first.
    let can_apply =
        |patch_type| patch_type != PatchType::Strategic || a["kind"].as_str().is_some_and(|it| !it.is_empty());
    for (patch_type, from_text) in TYPES.into_iter().zip(from_text) {
        let patch = Patch::new(patch_type, b.clone());
        applied(&patch, &a, first);
        objects[0].iter().for_each(|object| _ = applied_to_object(&patch, object));
        for diff in [patch::diff_values(patch_type, &a, &b), from_text] {
            let Some(diff) = made(patch_type, diff).filter(|_| can_apply(patch_type)) else { continue };
            let result = applied(&diff, &a, first)
                .unwrap_or_else(|| panic!("a {patch_type:?} diff applies\n{}", diff.as_value()));
            // To strategic merge, a field that is `null` is absent.
            let is_same = result == b || patch_type == PatchType::Strategic && loosened(&result) == loosened(&b);
            assert!(is_same, "a {patch_type:?} diff gives the modified value\n{}\n{result}", diff.as_value());
        }
        if let [Some(a), Some(b)] = &objects
            && let Some(diff) = made(patch_type, patch::diff(patch_type, a, b))
        {
            let result = applied_to_object(&diff, a).map(|object| as_value(&object));
            assert_eq!(
                result,
                Some(as_value(b)),
                "a {patch_type:?} diff gives the modified object\n{}",
                diff.as_value()
            );
        }
    }
    if let (Ok(patch), true) = (strategic::three_way(&a, &b, &a, true), can_apply(PatchType::Strategic)) {
        assert!(applied(&patch, &a, first).is_some(), "a three-way patch applies\n{}", patch.as_value());
    }
    objects[1].iter().for_each(|modified| edited(first, &a, modified));
    true
}

/// An object as a server would hand it out.
fn stored_object(text: &[u8]) -> Option<AnyObject> {
    let mut object: AnyObject = json::from_slice(text).ok()?;
    // A server passes the metadata of a custom resource through Go's struct, which drops its zeros.
    if let Some(dynamic) = object.downcast_mut::<DynamicObject>()
        && json::from_slice::<Value>(text).ok()?["metadata"].is_object()
    {
        dynamic.set("metadata", &dynamic.metadata().clone()).unwrap();
    }
    read_back(&json::to_vec(&object).unwrap())
}

fn as_value(object: &AnyObject) -> Option<Value> {
    json::from_slice(&json::to_vec(object).unwrap()).ok().as_ref().map(loosened)
}

fn made(patch_type: PatchType, diff: Result<Patch, PatchError>) -> Option<Patch> {
    let check = |error: PatchError| assert!(patch_type != PatchType::Json, "a JSON patch can always be made\n{error}");
    diff.map_err(check).ok()
}

fn applied(patch: &Patch, original: &Value, text: &[u8]) -> Option<Value> {
    let mut target = original.clone();
    let changed = patch.apply_to_value(&mut target).map_err(|error| error.to_string()).ok();
    assert_eq!(changed == Some(true), target != *original, "a value changes exactly when that is reported");
    let from_text = patch.apply_to_slice(text).ok().map(|text| json::from_slice(&text).expect("patched text is JSON"));
    let result = changed.map(|_| target);
    assert_eq!(from_text.as_ref().map(loosened), result.as_ref().map(loosened), "text and values are patched alike");
    result
}

fn applied_to_object(patch: &Patch, original: &AnyObject) -> Option<AnyObject> {
    let mut target = original.clone();
    let changed = patch.apply_to(&mut target).ok();
    assert!(changed == Some(true) || target == *original, "an object is untouched unless a change is reported");
    changed.map(|_| target)
}

fn edited(text: &[u8], original: &Value, modified: &AnyObject) {
    let Ok(mut editor) = Editor::<AnyObject>::from_slice(text) else { return };
    *editor = modified.clone();
    let (Ok(patch), Ok(document)) = (editor.to_patch(), editor.to_value()) else { return };
    let result = applied(&patch, original, text);
    assert_eq!(result.as_ref().map(loosened), Some(loosened(&document)), "an editor's patch gives its document");
}
