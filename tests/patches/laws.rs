//! Applying the diff of two seeded objects to the first gives the second.

use fastrand::Rng;
use k8s_types::api::core::v1::Pod;
use k8s_types::patch::{self, PatchError, PatchType};
use serde_json::{Value, json};

use crate::{TYPES, applied};

struct Maker {
    rng: Rng,
    repeats_keys: bool,
}

impl Maker {
    fn word(&mut self) -> Value {
        self.rng.choice(["a", "b", "c/d", "e~", "<f>"]).unwrap().into()
    }

    fn list(&mut self, key: &str, item: fn(&mut Self) -> Value) -> Value {
        let mut items: Vec<_> = (0..self.rng.usize(..4)).map(|_| item(self)).collect();
        let mut seen = std::collections::HashSet::new();
        items.retain(|item| seen.insert(item.get(key).unwrap_or(item).to_string()) || self.repeats_keys);
        items.into()
    }

    /// Leaves some of the members out, but never a merge key.
    fn some_of(&mut self, mut object: Value) -> Value {
        object
            .as_object_mut()
            .unwrap()
            .retain(|key, _| key == "name" || key == "containerPort" || self.rng.u8(..3) > 0);
        object
    }

    fn container(&mut self) -> Value {
        let container = json!({
            "name": self.word(),
            "image": self.word(),
            "tty": self.rng.bool(),
            "args": self.list("", Self::word),
            "env": self.list("name", |maker| json!({"name": maker.word(), "value": maker.word()})),
            "ports": self.list("containerPort", |maker| json!({"containerPort": maker.rng.u8(..3), "name": maker.word()})),
            "resources": self.some_of(json!({"limits": {"cpu": "1"}, "requests": {"cpu": "2"}})),
        });
        self.some_of(container)
    }

    fn volume(&mut self) -> Value {
        let volume = json!({"name": self.word(), "emptyDir": {}, "hostPath": {"path": self.word()}});
        self.some_of(volume)
    }

    fn pod(&mut self) -> Value {
        let labels = json!({"a": self.word(), "b/c": self.word()});
        let metadata = json!({"labels": self.some_of(labels), "finalizers": self.list("", Self::word)});
        let spec = json!({
            "containers": self.list("name", Self::container),
            "volumes": self.list("name", Self::volume),
            "tolerations": self.list("", |maker| json!({"key": maker.word()})),
            "priority": self.rng.u8(..2),
        });
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": self.some_of(metadata), "spec": self.some_of(spec)})
    }

    fn any(&mut self, levels: usize) -> Value {
        match self.rng.u8(..if levels == 0 { 4 } else { 10 }) {
            0 => self.rng.choice([json!(null), json!(true), json!(1.0), json!(u64::MAX)]).unwrap(),
            1 => self.rng.i8(-1..2).into(),
            2 | 3 => self.word(),
            4..7 => (0..self.rng.usize(..6)).map(|_| self.any(levels - 1)).collect(),
            _ => (0..self.rng.usize(..4))
                .map(|_| (self.rng.choice(["name", "", "~/", "0"]).unwrap(), self.any(levels - 1)))
                .collect(),
        }
    }
}

/// Says whether there was a patch. Values and differently spaced text must give the same one.
fn round_trip(patch_type: PatchType, original: &Value, modified: &Value) -> bool {
    let from_text = patch::diff_slices(patch_type, original.to_string().as_bytes(), format!("{modified:#}").as_bytes());
    for patch in [patch::diff_values(patch_type, original, modified), from_text] {
        match patch {
            Ok(patch) => assert_eq!(&applied(&patch, original).unwrap(), modified, "{original} {}", patch.as_value()),
            Err(PatchError::Inexpressible { .. }) => return false,
            Err(error) => panic!("{error}"),
        }
    }
    true
}

#[test]
fn pods() {
    let mut refused = 0;
    for seed in 0..1500 {
        let mut maker = Maker { rng: Rng::with_seed(seed), repeats_keys: seed % 3 == 0 };
        let (original, modified) = (maker.pod(), maker.pod());
        let [typed_original, typed_modified] =
            [&original, &modified].map(|pod| serde_json::from_value::<Pod>(pod.clone()).unwrap());
        for patch_type in TYPES {
            let may_refuse = maker.repeats_keys && patch_type == PatchType::Strategic;
            assert!(round_trip(patch_type, &original, &modified) || may_refuse, "seed {seed}");
            let mut target = typed_original.clone();
            match patch::diff(patch_type, &typed_original, &typed_modified) {
                Err(PatchError::Inexpressible { .. }) if may_refuse => refused += 1,
                patch => {
                    patch.unwrap().apply_to(&mut target).unwrap();
                    assert_eq!(target, typed_modified, "seed {seed}");
                }
            }
        }
    }
    assert!((1..150).contains(&refused), "{refused}");
}

#[test]
fn any_json() {
    let mut refused = 0;
    for seed in 0..4000 {
        let mut maker = Maker { rng: Rng::with_seed(seed), repeats_keys: true };
        let (original, modified) = (maker.any(3), maker.any(3));
        assert!(round_trip(PatchType::Json, &original, &modified), "seed {seed}");
        refused += usize::from(!round_trip(PatchType::Merge, &original, &modified));
    }
    assert!((1..400).contains(&refused), "{refused}");
}
