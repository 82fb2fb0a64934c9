//! The laws of edits that keep the text. `cargo xtask oracle edits` holds real manifests to them too.

use fastrand::Rng;
use k8s_types::patch::edit::Bundle;
use serde_json::{Value, json};

fn values(bundle: &Bundle) -> Vec<Value> {
    bundle.documents().iter().map(|document| document.decode().unwrap()).collect()
}

fn edited(text: &str, at: usize, value: &Value) -> Result<String, String> {
    let mut bundle = Bundle::new(text).unwrap();
    let mut expected = values(&bundle);
    bundle.set(&bundle.documents()[at].clone(), value).unwrap();
    let result = String::from_utf8(bundle.to_vec().map_err(|error| format!("{error}, for {value}"))?).unwrap();
    expected[at] = value.clone();
    match Bundle::new(&result).is_ok_and(|bundle| values(&bundle) == expected) {
        true => Ok(result),
        false => Err(format!("this is not the edited value {value}:\n{result}")),
    }
}

fn pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        pointers(member, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), found);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        pointers(item, format!("{pointer}/{index}"), found);
    }
    found.push(pointer);
}

fn change(document: &mut Value, rng: &mut Rng) {
    let mut all = Vec::new();
    pointers(document, String::new(), &mut all);
    let news = json!([1, -2.5, true, null, "", "no", "0440", "a: b # c", " x", "a\nb\n", "a\n\n", "é'\"", "*a", [], {}, [1, {"a": [2]}], {"a": {"b": "c\nd"}}]);
    let (new, pointer) = (rng.choice(news.as_array().unwrap()).unwrap().clone(), rng.choice(all).unwrap());
    match (document.pointer_mut(&pointer).unwrap(), rng.u8(..4)) {
        (Value::Array(items), 0) if !items.is_empty() => _ = items.remove(rng.usize(..items.len())),
        (Value::Array(items), 1) => rng.shuffle(items),
        (Value::Array(items), 2) => items.insert(rng.usize(..=items.len()), new),
        (Value::Object(members), 0) if members.len() > 1 => {
            _ = members.remove(&rng.choice(members.keys()).unwrap().clone())
        }
        (Value::Object(members), choice) if choice < 3 || pointer.is_empty() => {
            members.insert(rng.choice(["new", "a.b/c", "on", "1", "a b: c"]).unwrap().into(), new);
        }
        (slot, _) => *slot = new,
    }
}

fn rewritten_lines(old: &str, new: &str) -> usize {
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let before = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let after = old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(|(old, new)| old == new).count();
    old.len() - before - after
}

/// Returns how many edits it made, or the first breach. `text` is a bundle that can be read.
pub fn check(text: &str, edits_of_each: usize, rng: &mut Rng) -> Result<usize, String> {
    let (documents, mut count) = (values(&Bundle::new(text).unwrap()), 0);
    let has_anchor = text.split([' ', '\n', '[']).any(|word| word.len() > 1 && word.starts_with('&') && word != "&&");
    for (at, document) in documents.iter().enumerate().filter(|(_, document)| document.is_object()) {
        if edited(text, at, document)? != text {
            return Err("an empty edit changed the text".into());
        }
        if document["metadata"].is_object()
            && (document["metadata"]["labels"].is_object() || document["metadata"]["labels"].is_null())
        {
            let mut labelled = document.clone();
            labelled["metadata"]["labels"]["example.com/team"] = "shop".into();
            let result = edited(text, at, &labelled)?;
            if !has_anchor && rewritten_lines(text, &result) > 1 {
                return Err(format!("a label rewrote several lines:\n{result}"));
            }
        }
        for _ in 0..edits_of_each {
            let mut changed = document.clone();
            (0..rng.usize(1..4)).for_each(|_| change(&mut changed, rng));
            edited(text, at, &changed)?;
            count += 1;
        }
    }
    Ok(count)
}
