//! What a request sends.

use k8s_types::patch::{Patch, PatchType};
use k8s_types::server::FlawKind;
use k8s_types::{AnyObject, DecodeOptions, Error, Format, json, yaml};
use serde_json::Value;

use super::Call;
use crate::failure::{Failure, Outcome};
use crate::text;

pub(super) struct Sent<'a> {
    pub(super) media_type: &'a str,
    pub(super) bytes: &'a [u8],
}

impl Sent<'_> {
    fn unsupported(&self) -> Failure {
        Failure::new(415, format_args!("this resource takes no body of the type {:?}", self.media_type))
    }
}

impl Call<'_> {
    /// The body as it is, in any of the three encodings.
    pub(super) fn decode(&mut self, sent: &Sent<'_>) -> Outcome<Value> {
        let is_yaml = sent.media_type.ends_with("yaml") && Format::detect(sent.bytes) != Format::Json;
        let read = |options: DecodeOptions| match is_yaml {
            true => yaml::from_slice_with(sent.bytes, &options),
            false => json::from_slice_with(sent.bytes, &options),
        };
        if sent.media_type == Format::Protobuf.content_type()
            && (!self.resource.is_custom || self.request.subresource == "scale")
        {
            let mut object = AnyObject::from_slice(sent.bytes).map_err(Failure::bad_request)?;
            object.drop_unknown_fields();
            return json::to_vec(&object).and_then(|text| json::from_slice(&text)).map_err(Failure::bad_request);
        }
        if !matches!(sent.media_type, "" | "application/json" | "application/yaml")
            && self.request.verb != crate::Verb::Patch
        {
            return Err(sent.unsupported());
        }
        // A stored object nests a few levels more than what was sent, since its managedFields repeat its shape.
        let options = DecodeOptions::new().max_depth(120);
        match read(options.strict(true)) {
            Err(Error::Strict(findings)) => {
                self.object_to(
                    findings.iter().map(|it| format!("duplicate field {:?}", it.location.path())).collect(),
                )?;
                read(options)
            }
            other => other,
        }
        .map_err(Failure::bad_request)
    }

    pub(super) fn decode_patch(&mut self, sent: &Sent<'_>) -> Outcome<Patch> {
        let all = [PatchType::Json, PatchType::Merge, PatchType::Apply, PatchType::Strategic];
        let is_meant = |it: &PatchType| Patch::new(*it, Value::Null).content_type() == sent.media_type;
        let patch_type =
            all.into_iter().find(is_meant).filter(|it| *it != PatchType::Strategic || !self.resource.is_custom);
        let patch_type = patch_type.ok_or_else(|| sent.unsupported())?;
        let option =
            |name: &str, reason: &str, problem: &str| Err(Failure::invalid("PatchOptions", "", name, reason, problem));
        match (patch_type == PatchType::Apply, self.request.parameter("fieldManager"), self.request.flag("force")) {
            (true, "", _) => option("fieldManager", "FieldValueRequired", "is required for an apply"),
            (false, _, Some(_)) => option("force", "FieldValueForbidden", "is only for an apply"),
            _ => Ok(Patch::new(patch_type, self.decode(sent)?)),
        }
    }

    /// Gives an object the identity that the URL has, and refuses one that has another.
    pub(super) fn identify(&self, object: &mut Value, api_version: &str, kind: &str) -> Outcome<()> {
        if !object.is_object() || !matches!(object["metadata"], Value::Null | Value::Object(_)) {
            return Err(Failure::bad_request("the body must be an object, and so must its metadata"));
        }
        let settle = |slot: &mut Value, name: &str, wanted: &str| match text(slot) {
            "" => {
                *slot = wanted.into();
                Ok(())
            }
            given if given == wanted => Ok(()),
            given => Err(Failure::bad_request(format_args!(
                "the {name} of the object, {given:?}, is not that of the URL, {wanted:?}"
            ))),
        };
        settle(&mut object["apiVersion"], "apiVersion", api_version)?;
        settle(&mut object["kind"], "kind", kind)?;
        if !self.request.name.is_empty() {
            settle(&mut object["metadata"]["name"], "name", &self.request.name)?;
        }
        if self.resource.is_namespaced {
            settle(&mut object["metadata"]["namespace"], "namespace", &self.request.namespace)?;
        }
        Ok(())
    }

    /// Takes out the fields that the kind does not have.
    pub(super) fn drop_unknown(&mut self, object: &mut Value) -> Outcome<()> {
        let flaws = self.cluster.kind(&self.resource)?.schema.flaws(object);
        let mut complaints = Vec::new();
        for flaw in flaws.iter().filter(|flaw| flaw.kind == FlawKind::UnknownField) {
            let (outer, name) = flaw.pointer.rsplit_once('/').unwrap_or_default();
            let name = name.replace("~1", "/").replace("~0", "~");
            object.pointer_mut(outer).and_then(Value::as_object_mut).map(|it| it.remove(&name));
            // A server does not put an odd name in brackets.
            let plain = flaw.path.strip_suffix(&format!("[{name:?}]")).map(|outer| format!("{outer}.{name}"));
            complaints
                .push(format!("unknown field {:?}", plain.as_deref().unwrap_or(&flaw.path).trim_start_matches('.')));
        }
        if flaws.len() >= 1000 {
            return Err(Failure::not_modelled("an object with a thousand flaws"));
        }
        self.object_to(complaints)
    }

    /// As `fieldValidation` says.
    fn object_to(&mut self, complaints: Vec<String>) -> Outcome<()> {
        match self.request.parameter("fieldValidation") {
            "Strict" if !complaints.is_empty() => {
                return Err(self.undecodable(format!("strict decoding error: {}", complaints.join(", "))));
            }
            "Ignore" => {}
            _ => self.warnings.extend(complaints),
        }
        Ok(())
    }

    pub(super) fn undecodable(&self, problem: impl std::fmt::Display) -> Failure {
        match self.request.verb {
            crate::Verb::Patch => Failure::invalid("", "", "patch", "FieldValueInvalid", problem),
            _ => Failure::bad_request(problem),
        }
    }
}
