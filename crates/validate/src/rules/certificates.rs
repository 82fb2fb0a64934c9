//! Requests for certificates, and bundles of them.

use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn signing_request(object: At<'_>) {
    let it = object.at("spec");
    let request: k8s_types::ByteString = it.at("request").typed();
    encoded(it.at("request").on_create(), &String::from_utf8_lossy(&request), "CERTIFICATE REQUEST");
    it.at("usages").required().on_create().distinct("").each(At::known);
    let signer = it.at("signerName").required().is(signer_name).on_create();
    signer.invalid_if(signer.text() == "kubernetes.io/legacy-unknown", "cannot be used any more");
    it.at("expirationSeconds").at_least(600);
}

pub(super) fn trust_bundle(object: At<'_>) {
    let (signer, name) = (object.at("spec.signerName").optional().is(signer_name), object.at("metadata.name"));
    let prefix = if signer.is_set() { format!("{}:", signer.text().replace('/', ":")) } else { String::new() };
    match name.text().strip_prefix(&prefix) {
        Some(rest) => name.optional().spelt(rest, subdomain),
        None => name.optional().invalid(format_args!("must start with {prefix:?}")),
    };
    let bundle = object.at("spec.trustBundle").if_new().max_bytes(1 << 20);
    encoded(bundle, bundle.text(), "CERTIFICATE");
}

fn encoded(it: At<'_>, text: &str, label: &str) {
    it.invalid_if(!text.contains(&format!("-----BEGIN {label}-----")), format_args!("must have a `{label}` in PEM"))
        .report(Reason::CannotRun, "not checked: what is inside the PEM");
}
