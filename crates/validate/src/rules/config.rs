//! ConfigMaps and Secrets. No message has any of their data.

use k8s_types::ByteString;
use serde_json::Value;

use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const MAX_BYTES: usize = 1 << 20;
const TOO_LONG: &str = "the data can take at most 1 MiB in all";

/// Of what a text in base64 stands for.
fn decoded_len(it: At<'_>) -> usize {
    it.text().trim_end_matches('=').len() * 3 / 4
}

pub(super) fn config_map(it: At<'_>) {
    let (texts, binary, mut size) = (it.at("data"), it.at("binaryData"), 0);
    for (key, value) in texts.entries() {
        size += value
            .spelt(key, data_key)
            .invalid_if(binary.value.get(key).is_some(), "`binaryData` has this key too")
            .text()
            .len();
    }
    size += binary.entries().map(|(key, value)| decoded_len(value.spelt(key, data_key))).sum::<usize>();
    texts.named(it.entry("")).fails(size > MAX_BYTES, Reason::TooLong, TOO_LONG);
}

/// It has no defaults yet, so `stringData` is still there.
pub(super) fn secret(it: At<'_>) {
    let (data, texts, mut size) = (it.at("data"), it.at("stringData").named(it.at("data")), 0);
    let is_text = |key: &str| texts.value.get(key).is_some();
    for (key, value) in data.entries().filter(|(key, _)| !is_text(key)).chain(texts.entries()) {
        // A key that is not valid is most often a value that was mistyped, so the finding does not lead to it.
        let holder = if is_text(key) { texts } else { data };
        holder.named(if key.contains([':', '=', ' ']) { holder } else { value }).spelt(key, data_key);
        size += if is_text(key) { value.text().len() } else { decoded_len(value) };
    }
    data.fails(size > MAX_BYTES, Reason::TooLong, TOO_LONG);
    let entry = |key: &'static str| if is_text(key) { texts.entry(key) } else { data.entry(key) };
    let lacks = |key: &'static str| !is_text(key) && data.value.get(key).is_none();
    let needed =
        |key: &'static str| entry(key).fails(lacks(key), Reason::Required, "this type of Secret needs this key");
    let registries = |key: &'static str| {
        let bytes = if is_text(key) { entry(key).text().into() } else { entry(key).typed::<ByteString>().to_vec() };
        let is_object = serde_json::from_str(&String::from_utf8_lossy(&bytes))
            .is_ok_and(|it: Value| it.is_object() || it.is_null());
        needed(key).invalid_if(!is_object, "must be a JSON object")
    };
    match it.at("type").text() {
        "kubernetes.io/service-account-token" => {
            it.at("metadata.annotations").entry("kubernetes.io/service-account.name").required()
        }
        "kubernetes.io/dockercfg" => registries(".dockercfg"),
        "kubernetes.io/dockerconfigjson" => registries(".dockerconfigjson"),
        "kubernetes.io/basic-auth" if lacks("password") => needed("username"),
        "kubernetes.io/ssh-auth" => needed("ssh-privatekey").required(),
        "kubernetes.io/tls" => (needed("tls.crt"), needed("tls.key")).1,
        _ => it,
    };
}
